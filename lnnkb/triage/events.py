"""A log as a list of single statements. A Python traceback is one, in the form that records match."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

TIMEOUT_STATUS = 124
"""What timeout(1) exits with."""
_SIGNAL_BASE = 128
# Linux's numbers, where the vendor's programs run. The computer that reads the log may have others, or none.
_SIGNALS = {
    **{1: "SIGHUP", 2: "SIGINT", 3: "SIGQUIT", 4: "SIGILL", 5: "SIGTRAP", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE"},
    **{9: "SIGKILL", 11: "SIGSEGV", 13: "SIGPIPE", 14: "SIGALRM", 15: "SIGTERM", 24: "SIGXCPU", 25: "SIGXFSZ"},
}
_FRAME = re.compile(r'File "(?P<path>[^"]*)", line \d+(?:, in (?P<function>\S+))?')
_RAISED = re.compile(
    r"(?:\w+\.)*(?P<kind>[A-Z]\w*(?:Error|Exception|Interrupt|Exit|Iteration)|Exception)(?::\s*(?P<message>.*))?"
)
_HEADINGS = ("Traceback:", "Traceback (most recent call last):")
_CHAINED = ("During handling of the above exception", "The above exception was the direct cause")
_EXIT = "exit status "
_ANNOUNCED = "Error occurred:"
# A frame is followed by its source line and a line of carets, or by several of each for a long statement.
_MOST_SOURCE_LINES = 12


@dataclass(frozen=True)
class Event:
    text: str
    line: int | None
    """Counted from 1; None for what the log does not print, such as the exit status."""
    tool: str | None = None
    """Whose traceback or exit status it is."""
    files: tuple[str, ...] = ()
    """The names of the tool's source files in the traceback."""

    @property
    def is_exit(self) -> bool:
        return self.text.startswith(_EXIT)


def events_of(lines: Sequence[str], packages: Mapping[str, str]) -> list[Event]:
    """`packages` gives the tool that a folder in a traceback's paths belongs to."""
    events: list[Event] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        if (line in _HEADINGS or _FRAME.match(line)) and (read := _traceback(lines, index, packages)):
            event, index = read
            # tpacker announces the message first, and Python shows the exceptions that led to the last one.
            if events and events[-1].text.startswith(_CHAINED):
                del events[-2:]
            if events and events[-1].text.startswith(_ANNOUNCED):
                events.pop()
            events.append(event)
        elif line:
            events.append(Event(line, index + 1))
        index += 1
    return events


def _traceback(lines: Sequence[str], start: int, packages: Mapping[str, str]) -> tuple[Event, int] | None:
    frames: list[tuple[str | None, str, str]] = []
    for index, line in _traceback_lines(lines, start):
        if frame := _FRAME.match(line):
            *folders, file = re.split(r"[\\/]", frame["path"])
            tool = next((packages[folder] for folder in reversed(folders) if folder in packages), None)
            frames.append((tool, file, frame["function"] or "<module>"))
        elif raised := _RAISED.fullmatch(line):
            own = [it for it in frames if it[0]] or frames
            tool, file, function = own[-1] if own else (None, "", "")
            place = f" in {file}:{function}" if own else ""
            message = " ".join((raised["message"] or "").split())
            text = raised["kind"] + place + (message and f": {message}")
            return Event(text, index + 1, tool, tuple(it[1] for it in own)), index
    cut_off = Event(_HEADINGS[1], start + 1)
    return None if start and lines[start - 1].startswith(_ANNOUNCED) and not frames else (cut_off, _end(lines, start))


def _traceback_lines(lines: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    last_frame = start
    for index in range(start, len(lines)):
        last_frame = index if _FRAME.match(lines[index]) else last_frame
        if index - last_frame > _MOST_SOURCE_LINES:
            return
        yield index, lines[index]


def _end(lines: Sequence[str], start: int) -> int:
    """The last frame of a traceback that was cut off."""
    return max((index for index, line in _traceback_lines(lines, start) if _FRAME.match(line)), default=start)


def shell_status(exit_code: int | None) -> int:
    """A process's result as a shell reports it. None stands for a run that was ended for taking too long."""
    if exit_code is None:
        return TIMEOUT_STATUS
    return _SIGNAL_BASE - exit_code if -exit_code in _SIGNALS and exit_code != -1 else exit_code


def exit_event(exit_code: int, tool: str | None) -> Event:
    status = shell_status(exit_code)
    names = {TIMEOUT_STATUS: "timeout"} | {_SIGNAL_BASE + number: name for number, name in _SIGNALS.items()}
    return Event(f"{_EXIT}{status}" + (f" ({names[status]})" if status in names else ""), None, tool)
