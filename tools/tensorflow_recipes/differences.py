"""What tools/differential.py found, each reduced to its smallest form."""

from tensorflow_recording.calls import call, given

call("Mod", given([-(2**31), 7, -7, 5]), given([-1, -2, -3, -(2**31)]))
