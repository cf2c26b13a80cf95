"""The configuration of Neo4j and of its Java virtual machine."""

import os
import re
import sys

import psutil

from vasari.errors import DatabaseError
from vasari.graph.server.paths import CONFIG_HEADER
from vasari.graph.server.process_state import LOOPBACK
from vasari.graph.server.release import Release

_PRIVACY_SETTINGS = {
    "server.default_listen_address": LOOPBACK,
    "server.default_advertised_address": LOOPBACK,
    "server.http.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",  # Blocks LOAD CSV from any address.
}
_CALENDAR_VERSION_SETTINGS = {
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
    "db.query.default_language": "CYPHER_5",  # For clients that do not name a version.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
}
_VERSION_5_SETTINGS = {"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0"}
# Transaction logs are five times the size of the data, and only a checkpoint prunes them.
_DISK_USAGE_SETTINGS = {
    "db.tx_log.preallocate": "false",
    "db.store.files.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "db.checkpoint": "volume",
    "db.checkpoint.interval.volume": "256m",
    "db.checkpoint.iops.limit": "-1",
}
# After a full disk, a stop that bypasses the supervisor can leave a partial record in the log. Its
# transaction was never confirmed, so Neo4j may truncate it instead of refusing to start.
_RECOVERY_SETTINGS = {"internal.dbms.tx_log.fail_on_corrupted_log_files": "false"}
# A backup omits its transaction log if the store files hold all of it. Anywhere else, a missing log
# may mean lost transactions.
_RESTORE_SETTINGS = {"db.recovery.fail_on_missing_files": "false"}
_START_STOP_SETTINGS = {
    "internal.dbms.dump_diagnostics": "false",
    "db.shutdown_transaction_end_timeout": "1s",
}
_OPENED_JAVA_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")


def build_server_config(release: Release, port: int, *, is_staging: bool = False) -> str:
    """Return the text of neo4j.conf. It names no directory, so a workspace can be moved."""
    settings = {
        "server.bolt.listen_address": f"{LOOPBACK}:{port}",
        "server.bolt.advertised_address": f"{LOOPBACK}:{port}",
        "server.memory.pagecache.size": _get_memory_size("VASARI_NEO4J_PAGE_CACHE", 256, 1536),
        **_PRIVACY_SETTINGS,
        **(_CALENDAR_VERSION_SETTINGS if release.is_calendar_versioned else _VERSION_5_SETTINGS),
        **_DISK_USAGE_SETTINGS,
        **_RECOVERY_SETTINGS,
        **(_RESTORE_SETTINGS if is_staging else {}),
        **_START_STOP_SETTINGS,
    }
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    return "".join([f"{CONFIG_HEADER}\n", *lines])


def build_java_options() -> list[str]:
    """Return the options of the server's virtual machine."""
    return [
        f"-Xmx{_get_memory_size('VASARI_NEO4J_HEAP', 512, 1024)}",
        "-XX:+UseParallelGC",
        "-XX:-UsePerfData",
        *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
        "--enable-native-access=ALL-UNNAMED",
        "-Djava.awt.headless=true",
        "-Djava.net.preferIPv4Stack=true",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_JAVA_PACKAGES),
        *os.environ.get("VASARI_NEO4J_JAVA_OPTIONS", "").split(),
    ]


def build_java_environment() -> dict[str, str]:
    """Return the environment without passwords and variables meant for another Java or Neo4j."""
    excluded_names = re.compile(
        r"NEO4J_|VASARI_|CLASSPATH$|_?JAVA_(TOOL_)?OPTIONS$|JDK_JAVA_OPTIONS$"
    )
    environment = {
        name: value for name, value in os.environ.items() if not excluded_names.match(name)
    }
    if sys.platform == "linux" and sys.getfilesystemencoding() in ("utf-8", "ascii"):
        environment["LC_ALL"] = "C.UTF-8"  # under LANG=C, Java cannot open a path with an accent
    return environment


def get_idle_timeout_seconds() -> float:
    """Return the time after which an unused server stops, or 0 for never."""
    minutes = os.environ.get("VASARI_NEO4J_IDLE_MINUTES", "").strip() or "15"
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", minutes):
        raise DatabaseError(
            f"VASARI_NEO4J_IDLE_MINUTES is {minutes!r}. Give a number such as 15, or 0 for never."
        )
    return float(minutes) * 60


def _get_memory_size(variable: str, min_mb: int, max_mb: int) -> str:
    """Return the size in `variable`, or else an eighth of the memory, clipped to the bounds."""
    value = os.environ.get(variable, "").strip()
    if not value:
        return f"{min(max(psutil.virtual_memory().total // 8 // 2**20, min_mb), max_mb)}m"
    size = re.fullmatch(r"([0-9]*\.?[0-9]+) *([mg])(?:i?b)?", value.lower())
    if size is None:
        raise DatabaseError(f"{variable} is {value!r}. Give a size such as 800m or 4g.")
    return f"{round(float(size[1]) * (1024 if size[2] == 'g' else 1))}m"
