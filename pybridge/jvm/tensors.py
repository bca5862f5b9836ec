"""Arrays as `org.pybridge.Tensor`, over the same memory."""

import ctypes
from typing import Any

import _jpype
import numpy as np

from pybridge import backend
from pybridge.backend import Array
from pybridge.jvm import borrowing, dtypes, forms, loans
from pybridge.jvm.forms import Fit, Form
from pybridge.jvm.mailbox import RANK, WORDS, give_back, take
from pybridge.jvm.process import java_class

MAX_BUFFER = 2**31 - 1
_CHUNK = 1 << 30

# jpype.nio's wrapper of this doubles its cost, and refuses bfloat16.
_export = _jpype.convertToDirectBuffer


def shareable(array: Array, copy: bool | None) -> Array:
    """Return the array in the layout that Java expects. A copy that was not asked for is read-only."""
    native = dtypes.dtype_of(dtypes.code_of(array.dtype))
    if not copy:
        flags = array.flags
        if flags.c_contiguous and flags.aligned and array.dtype.isnative:
            return array
        if copy is False:
            reason = "not in C order" if not flags.c_contiguous else "byte-swapped" if flags.aligned else "unaligned"
            raise forms.cannot_share("to_java", f"this {forms.describe(array)}", f"it is {reason}")
    result = backend.contiguous(array, native)
    result.flags.writeable = bool(copy)
    return result


def send(array: Array, copy: bool | None = None) -> Any:
    """Return an array as `org.pybridge.Tensor`."""
    dtype = array.dtype
    code = dtypes.code_of(dtype)
    writable = array.flags.carray
    if copy or not writable or not dtype.isnative:
        array = shareable(array, copy)
        writable = array.flags.writeable
    token, key, owner, owned = loans.lend(array, writable)
    box, rank = take(), array.ndim
    WORDS[RANK + 1 + rank].pack_into(box.memory, 0, code, not writable, key, owner, owned, rank, *array.shape)
    if array.nbytes <= MAX_BUFFER:
        tensor = box.make_tensor(_export(token, False))
    else:
        # Slices of a memoryview hold the token itself, where NumPy's would hold only its base.
        octets = ctypes.c_char * array.nbytes
        memory = memoryview(octets.from_buffer(token))
        chunks = [_export(memory[start : start + _CHUNK], False) for start in range(0, array.nbytes, _CHUNK)]
        tensor = box.make_chunked_tensor(java_class("java.nio.ByteBuffer[]")(chunks))
    give_back(box)
    return tensor


class _TensorForm(Form):
    name = "org.pybridge.Tensor"

    def fit(self, value: Any) -> int | None:
        return Fit.OWN if type(value) is np.ndarray else None

    def write(self, value: Any, copy: bool | None = None) -> Any:
        return send(self.require_array(value), copy)

    def read(self, obj: Any, copy: bool | None = None) -> Array:
        box = take()
        box.describe_tensor(obj)
        words = box.words
        dtype, read_only, key, dims = dtypes.dtype_of(words[0]), words[1], words[2], box.dims()
        give_back(box)
        if not key:
            return borrowing.borrow(obj.bytes(), dtypes.NATURAL["byte"], copy).view(dtype).reshape(dims)
        array = np.ndarray(dims, dtype, loans.lent_array(key))
        if copy:
            return backend.contiguous(array)
        if read_only:
            array.flags.writeable = False
        return array


TENSOR = _TensorForm()
forms.register(TENSOR)
