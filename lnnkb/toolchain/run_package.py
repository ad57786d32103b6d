"""Runs a Thinker package on the x86 runtime as firmware does, in the current folder.

Each pool has exactly the size that tGetMemoryPlan asks for, starts as garbage, and lies between guard bytes. All calls
share one executor, and the first runs on a stack full of garbage. Call N reads piece N of inputK.bin for each
input K, and appends to outputK.bin for each output.

Only the standard library is used, because a failure report carries this file to people who have no lnnkb.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import math
import mmap
import os
import signal
import sys
import threading
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any

SUMMARY = "summary.json"
_GUARD_BYTES, _LONG_GUARD_BYTES = 1 << 14, 1 << 20
"""The long one lies behind shared memory, where it tells how far a kernel wrote."""
_FENCE_BYTES = 64 << 20
"""Addresses beyond the guards that crash when touched, so that a far write cannot land in another pool."""
_STACK_BYTES = 8 << 20
_NOISE = pow(3, 32792, 1 << 32792).to_bytes(4099, "little")
"""The digits of a large power look random, and are the same in every run."""
_SHARED_MEMORY, _TENSORS = 2, 3
_MOST_POOLS = 16
_MOST_LOOKS = 20
_THREAD_SETTINGS_BYTES = 128
_UNBUFFERED = 2
_LIBC = ctypes.CDLL(None)


class _Memory(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("device", ctypes.c_uint8),
        ("use", ctypes.c_uint8),
        ("address", ctypes.c_uint64),
    )


class _Data(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_void_p),
        ("device", ctypes.c_uint16),
        ("dtype", ctypes.c_uint16),
        ("zero", ctypes.c_uint16),
        ("scale", ctypes.c_float),
        ("rank", ctypes.c_uint32),
        ("dims", ctypes.c_uint32 * 7),
    )

    @property
    def size(self) -> int:
        return int((self.dtype & 0xF) * math.prod(self.dims[: self.rank]))


class _Pool:
    def __init__(self, name: str, size: int, behind: int = _GUARD_BYTES) -> None:
        self.name, self.size = name, size
        self._open = -(-(_GUARD_BYTES + size + behind) // mmap.PAGESIZE) * mmap.PAGESIZE
        self._map = mmap.mmap(-1, self._open + _FENCE_BYTES, flags=mmap.MAP_PRIVATE)
        self._garbage = (_NOISE * (self._open // len(_NOISE) + 1))[: self._open]
        self._map[: self._open] = self._garbage
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._map))
        _LIBC.mprotect(ctypes.c_void_p(start + self._open), ctypes.c_size_t(_FENCE_BYTES), 0)
        self.address = start + _GUARD_BYTES

    def checksum(self) -> int:
        return zlib.crc32(self._map[_GUARD_BYTES : _GUARD_BYTES + self.size])

    def check(self) -> None:
        end = _GUARD_BYTES + self.size
        found, garbage = self._map[end : self._open], self._garbage[end:]
        if found != garbage:
            changed = int.from_bytes(found, "little") ^ int.from_bytes(garbage, "little")
            reach = self.size + (changed.bit_length() + 7) // 8
            sys.exit(f"The runtime wrote beyond its {self.name}: up to byte {reach} of the {self.size} planned")
        if self._map[:_GUARD_BYTES] != self._garbage[:_GUARD_BYTES]:
            sys.exit(f"The runtime wrote ahead of its {self.name}")


class _Runtime:
    def __init__(self, library: str, package: bytes, axes: dict[str, int]) -> None:
        self._library = _load(library)
        self._package = _Pool("package", len(package))
        ctypes.memmove(self._package.address, package, len(package))
        resource = ctypes.c_void_p(self._package.address), ctypes.c_uint64(len(package))
        plan, count = (_Memory * _MOST_POOLS)(), ctypes.c_int32()
        self.call("tInitialize")
        self.call("tGetMemoryPlan", plan, ctypes.byref(count), *resource)
        self.pools = []
        for block in (block for block in plan[: count.value] if not block.address):
            if block.use == _TENSORS and block.device == _SHARED_MEMORY:
                self.pools.append(_Pool("shared memory", block.size, _LONG_GUARD_BYTES))
            else:
                self.pools.append(_Pool("PSRAM" if block.use == _TENSORS else "tables", block.size))
            block.address = self.pools[-1].address
        model, self.executor = ctypes.c_uint64(), ctypes.c_uint64()
        self.call("tModelInit", ctypes.byref(model), *resource, plan, count)
        self.call("tCreateExecutor", model, ctypes.byref(self.executor), plan, count)
        if axes:
            names = (ctypes.c_char_p * len(axes))(*(name.encode("latin-1") for name in axes))
            self.call("tUpdateShape", self.executor, names, (ctypes.c_uint32 * len(axes))(*axes.values()), len(axes))
        self.inputs = [_Data() for _ in range(self._library.tGetInputCount(model))]
        self.outputs = [_Data() for _ in range(self._library.tGetOutputCount(model))]
        for index, port in enumerate(self.inputs):
            self.call("tGetInputInfo", self.executor, index, ctypes.byref(port))

    def call(self, function: str, *arguments: Any) -> None:
        if status := getattr(self._library, function)(*arguments):
            sys.exit(f"Failed to {function}: ret = {status}")

    def _forward_on_garbage(self) -> None:
        """What a kernel reads from a variable that it never set would otherwise depend on what Python left there."""
        stack, settings = _Pool("stack", _STACK_BYTES), ctypes.create_string_buffer(_THREAD_SETTINGS_BYTES)
        thread, status = ctypes.c_ulong(), ctypes.c_int64()
        _LIBC.pthread_attr_init(settings)
        _LIBC.pthread_attr_setstack(settings, ctypes.c_void_p(stack.address), ctypes.c_size_t(stack.size))
        if error := _LIBC.pthread_create(ctypes.byref(thread), settings, self._library.tForward, self.executor):
            sys.exit(f"Failed to start a thread: {os.strerror(error)}")
        _LIBC.pthread_join(thread, ctypes.byref(status))
        if code := ctypes.c_int32(status.value).value:
            sys.exit(f"Failed to tForward: ret = {code}")

    def forward(self, inputs: list[bytes], *, first: bool) -> list[bytes]:
        for index, port in enumerate(self.inputs):
            port.address = ctypes.cast(ctypes.c_char_p(inputs[index]), ctypes.c_void_p)
            self.call("tSetInput", self.executor, index, ctypes.byref(port))
        if first:
            self._forward_on_garbage()
        else:
            self.call("tForward", self.executor)
        for index, port in enumerate(self.outputs):
            self.call("tGetOutput", self.executor, index, ctypes.byref(port))
        return [ctypes.string_at(port.address, port.size) for port in self.outputs]

    def check_guards(self) -> None:
        for pool in (*self.pools, self._package):
            pool.check()


class _Watch:
    """Ends a call whose pools stand still. The simulator is very slow on some layers, so time alone proves no hang."""

    def __init__(self, pools: list[_Pool]) -> None:
        self._pools = pools
        self._seen: list[list[int]] = []
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPROF])
        threading.Thread(target=self._look, daemon=True).start()

    def allow(self, seconds: float) -> None:
        """Of processor time for the next call, or 0 for no limit. It takes two looks to see that nothing changes."""
        self._seen = []
        signal.setitimer(signal.ITIMER_PROF, seconds / 2, seconds / 2)

    def _look(self) -> None:
        while signal.sigwait([signal.SIGPROF]):
            seen, now = self._seen, [pool.checksum() for pool in self._pools]
            if now in seen or len(seen) == _MOST_LOOKS - 1:
                signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
                signal.raise_signal(signal.SIGPROF)
            seen.append(now)


def _load(library: str) -> ctypes.CDLL:
    """Lazily, which ctypes does not offer: a build without an optional library still runs what does not need it."""
    _LIBC.dlopen.restype, _LIBC.dlerror.restype = ctypes.c_void_p, ctypes.c_char_p
    if not (handle := _LIBC.dlopen(os.fsencode(Path(library).absolute()), os.RTLD_LAZY)):
        print(f"error while loading shared libraries: {os.fsdecode(_LIBC.dlerror())}", file=sys.stderr)
        sys.exit(127)
    # Into a pipe or file, C buffers its output and loses it on abort().
    _LIBC.setvbuf(ctypes.c_void_p.in_dll(_LIBC, "stdout"), None, _UNBUFFERED, ctypes.c_size_t(0))
    return ctypes.CDLL(library, handle=handle)


def _silence_dumps() -> None:
    """The vendor's build script makes a runtime that dumps every tensor, and exits if it cannot find this path.

    A file in the place of its folder satisfies it, and spares the time of writing the dumps.
    """
    Path("workspace").mkdir(exist_ok=True)
    Path("workspace/data").touch()


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libthinker.so, built for the package's platform")
    parser.add_argument("package")
    parser.add_argument("--axis", nargs=2, action="append", default=[], metavar=("NAME", "SIZE"))
    parser.add_argument("--calls", type=int, default=1)
    parser.add_argument("--feed", nargs=2, type=int, action="append", default=[], metavar=("INPUT", "OUTPUT"))
    parser.add_argument("--stream", type=int, help="calls after which a fed input starts from its file again")
    parser.add_argument("--psram", type=int, help="the bytes of PSRAM that the chip has")
    parser.add_argument("--seconds", type=float, default=0, help="processor time for one call, tenfold while it writes")
    return parser.parse_args()


def main() -> None:
    job = _arguments()
    _silence_dumps()
    runtime = _Runtime(job.library, Path(job.package).read_bytes(), {name: int(size) for name, size in job.axis})
    asked = sum(pool.size for pool in runtime.pools if pool.name in ("PSRAM", "tables"))
    if job.psram is not None and asked > job.psram:
        sys.exit(f"psram size is too much: the runtime asks for {asked} bytes, and has room for {job.psram}")
    sizes, sources = [port.size for port in runtime.inputs], dict(job.feed)
    starts = {index: Path(f"input{index}.bin").read_bytes() for index in sources}
    watch = _Watch(runtime.pools)
    with ExitStack() as files:
        readers = [files.enter_context(Path(f"input{index}.bin").open("rb")) for index in range(len(sizes))]
        # Unbuffered, so that a crash leaves the outputs of the calls before it.
        writers = [
            files.enter_context(Path(f"output{index}.bin").open("wb", 0)) for index in range(len(runtime.outputs))
        ]
        outputs: list[bytes] = []
        for number in range(job.calls):
            goes_on = number % (job.stream or job.calls)
            inputs = [
                (outputs[sources[index]] if goes_on else starts[index]) if index in sources else reader.read(size)
                for index, (reader, size) in enumerate(zip(readers, sizes))  # noqa: B905 (for older Pythons)
            ]
            if (given := [*map(len, inputs)]) != sizes:
                sys.exit(f"The runtime takes inputs of {sizes} bytes, and was given {given}")
            watch.allow(job.seconds)
            outputs = runtime.forward(inputs, first=number == 0)
            # A guard stays damaged, so the last look also covers the calls between.
            if number in (0, job.calls - 1):
                watch.allow(0)
                runtime.check_guards()
                pools = [(pool.name, pool.size) for pool in runtime.pools]
                Path(SUMMARY).write_text(json.dumps({"pools": pools, "output_bytes": [*map(len, outputs)]}))
            for index, writer in enumerate(writers):
                writer.write(outputs[index])


if __name__ == "__main__":
    main()
