"""A finding is any error but a refusal, or an input that takes too much time or memory."""

import re
import resource
import signal
import traceback
import warnings
from pathlib import Path

from nd4j2onnx.errors import BUG_REPORT, ConversionError, single_refusals

CPU_SECONDS, MEMORY_BYTES = 10, 2 << 30


class Findings:
    """The shortest input of each kind, with its traceback beside it."""

    def __init__(self, folder):
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def inputs(self, name="*"):
        return sorted(self._folder.glob(f"{name}.*.input"))

    def keep(self, name, data, kind, report):
        path = self._folder / f"{name}.{kind}.input"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            path.with_suffix(".txt").write_text(report, errors="backslashreplace")


class TooSlow(BaseException):
    pass


def _interrupt(*_):
    raise TooSlow


def confine():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _interrupt)
    warnings.simplefilter("ignore")


def attempt(run, data, scratch):
    """The kind of finding and its traceback, or None."""
    # Processor time, so that a busy machine is no finding. Native code ignores the first timer; the second kills it.
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    signal.setitimer(signal.ITIMER_VIRTUAL, 2 * CPU_SECONDS)
    try:
        run(data, scratch)
        return None
    except ConversionError as refusal:
        fault = _hidden_fault(refusal)
    except (Exception, TooSlow) as error:
        fault = error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    if fault is None:
        return None
    frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if "nd4j2onnx" in Path(frame.filename).parts]
    place = f"{Path(frames[-1].filename).stem}.{frames[-1].name}" if frames else re.sub(r"[\d_]", "", str(fault))[:90]
    return re.sub(r"[^\w.]+", "-", f"{type(fault).__name__} {place}"), "".join(traceback.format_exception(fault))


def _hidden_fault(refusal):
    """A refusal that owns up to a bug, or a Python error that was reported as a mistake in a built-in rule."""
    for error in single_refusals(refusal):
        if error.__cause__ and "fuzzed.yaml" not in str(error):
            error.__cause__.add_note(str(error))
            return error.__cause__
        if BUG_REPORT in str(error):
            return error
    return None
