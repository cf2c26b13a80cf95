"""A synthetic test image, built with integer arithmetic so that it is identical on all machines."""

import numpy as np


def make_scene(rows=360, cols=480, grain=12):
    """Draw a disc, tilted bars and a chequerboard on colour ramps, with `grain` levels of noise."""
    y, x = np.indices((rows, cols), np.int64)
    v, u = 1000 * y // rows, 1000 * x // cols
    rgb = np.stack([40 + u // 6, 60 + v // 7, 220 - (u + v) // 12], axis=-1)
    rgb[(u - 330) ** 2 + (v - 400) ** 2 < 230**2] = 226, 178, 52
    rgb[(u > 600) & (v > 550) & ((u // 40 + v // 50) % 2 == 0)] = 236, 231, 222
    rgb[(v + u // 14) % 330 < 36] = 28, 24, 40
    rgb[abs(u - 800 + v // 4) < 22] = 168, 40, 34
    hashes = np.arange(rgb.size, dtype=np.int64).reshape(rgb.shape) * 48271 % 65521
    noise = hashes**2 % 65521 % (2 * grain + 1) - grain
    return np.clip(rgb + noise, 0, 255).astype(np.uint8)
