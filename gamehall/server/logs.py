"""The log's two forms. Where it goes, and when it is rotated, stay twistd's affair."""

import json
from datetime import UTC, datetime
from string import Formatter

from twisted.logger import (
    FileLogObserver,
    LogEvent,
    Logger,
    LogLevel,
    formatEvent,
    globalLogPublisher,
)

FORMATS = ("text", "json")


def use_format(name: str) -> None:
    """Have twistd's log, once it has opened one, written in this form.

    A service is never shown twistd's observer. This one is added first, so it hears the first
    event first. It finds the other by tracing an empty event, and changes its form in time.
    """
    done = False

    def restyle(event: LogEvent) -> None:
        nonlocal done
        if done or "log_trace" in event:
            return
        trace: list[tuple[object, object]] = []
        Logger().debug("", log_trace=trace)
        for _, observer in trace:
            if isinstance(observer, FileLogObserver):
                observer.formatEvent = _as_json if name == "json" else _as_text
                done = True

    globalLogPublisher.addObserver(restyle)  # type: ignore[arg-type]


def _as_text(event: LogEvent) -> str | None:
    """Lines after the first are indented, so nobody's text can pass for an entry."""
    if (entry := _entry(event)) is None:
        return None
    lines = [*entry["message"].splitlines(), *entry.get("traceback", "").splitlines()]
    return f"{entry['time']} {entry['level']:5} " + "\n\t".join(lines) + "\n"


def _as_json(event: LogEvent) -> str | None:
    """Only the values that the message itself shows are given as fields."""
    if (entry := _entry(event)) is None:
        return None
    fields = {}
    if entry["source"].startswith("gamehall"):
        for _, name, _, _ in Formatter().parse(event.get("log_format") or ""):
            if name and isinstance(event.get(name), str | int | float):
                fields[name] = event[name]
    return json.dumps({**entry, **fields, **entry}) + "\n"


def _entry(event: LogEvent) -> dict[str, str] | None:
    level, source = event["log_level"], str(event.get("log_namespace", ""))
    message = formatEvent(event)
    if level == LogLevel.debug or (level == LogLevel.info and _is_chatter(source, message)):
        return None
    time = datetime.fromtimestamp(event["log_time"], UTC).isoformat(timespec="milliseconds")
    entry = {
        "time": time.replace("+00:00", "Z"),
        "level": level.name,
        "source": source,
        "message": message,
    }
    if "log_failure" in event:
        entry["traceback"] = event["log_failure"].getTraceback()
    return entry


def _is_chatter(source: str, message: str) -> bool:
    """Twisted's own remarks on factories and ports."""
    return source.startswith(("twisted", "log_legacy")) and (
        message.startswith(("Starting factory", "Stopping factory"))
        or " starting on " in message
        or message.endswith(" Closed)")
    )
