// Reads herd's C litmus format and Dartagnan's OpenCL one.
#include "program/reader.h"

void wf_read_c(wf_reader *reader, bool opencl) {
  wf_scan_fail(&reader->scanner, reader->scanner.token,
               "unsupported: the %s format", opencl ? "OpenCL" : "C");
}
