// Overlap removal: distinct positions for points, as near as possible to their targets.

/**
 * Return the positions nearest to `targets` that are at least 1 apart and within the bounds.
 * This is the pool-adjacent-violators algorithm of isotonic regression.
 * @param {number[]} targets - In ascending order.
 * @param {number} lowerBound
 * @param {number} upperBound
 */
export function separatePositions(targets, lowerBound, upperBound) {
  const pools = [];
  targets.forEach((target, i) => {
    const pool = { sum: target - i, count: 1 };
    while (pools.length && pools.at(-1).sum / pools.at(-1).count > pool.sum / pool.count) {
      const previous = pools.pop();
      pool.sum += previous.sum;
      pool.count += previous.count;
    }
    pools.push(pool);
  });
  const positions = [];
  for (const { sum, count } of pools) {
    const offset = Math.max(Math.min(sum / count, upperBound - targets.length + 1), lowerBound);
    for (let i = 0; i < count; i++) positions.push(offset + positions.length);
  }
  return positions;
}

/**
 * Move each point to a distinct grid cell, updating `x` and `y` in place. The grid is bisected
 * recursively, and a half with more points than cells passes those nearest the cut to the other.
 */
export function snapToGrid(x, y, columnCount, rowCount) {
  function bisectRegion(pointIndices, left, top, width, height) {
    const pointCount = pointIndices.length;
    if (pointCount === 0) return;
    if (width * height === 1) {
      x[pointIndices[0]] = left;
      y[pointIndices[0]] = top;
      return;
    }
    const splitsWidth = width >= height;
    const halfLength = (splitsWidth ? width : height) >> 1;
    const coordinates = splitsWidth ? x : y;
    const firstCapacity = halfLength * (splitsWidth ? height : width);
    const secondCapacity = width * height - firstCapacity;
    const cut = (splitsWidth ? left : top) + halfLength;
    let firstCount = partitionPoints(pointIndices, coordinates, cut);
    if (firstCount > firstCapacity || pointCount - firstCount > secondCapacity) {
      pointIndices.sort((a, b) => coordinates[a] - coordinates[b]);
      firstCount = firstCount > firstCapacity ? firstCapacity : pointCount - secondCapacity;
    }
    const firstHalf = pointIndices.subarray(0, firstCount);
    const secondHalf = pointIndices.subarray(firstCount);
    if (splitsWidth) {
      bisectRegion(firstHalf, left, top, halfLength, height);
      bisectRegion(secondHalf, left + halfLength, top, width - halfLength, height);
    } else {
      bisectRegion(firstHalf, left, top, width, halfLength);
      bisectRegion(secondHalf, left, top + halfLength, width, height - halfLength);
    }
  }

  bisectRegion(Uint32Array.from(x.keys()), 0, 0, columnCount, rowCount);
}

/** Move the `pointIndices` whose coordinate is below `cut` to the front, and return their count. */
function partitionPoints(pointIndices, coordinates, cut) {
  let count = 0;
  for (let i = 0; i < pointIndices.length; i++) {
    const pointIndex = pointIndices[i];
    if (coordinates[pointIndex] < cut) {
      pointIndices[i] = pointIndices[count];
      pointIndices[count++] = pointIndex;
    }
  }
  return count;
}
