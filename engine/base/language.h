// The kinds of file that llc or clang compiles, by their names.
#ifndef WF_BASE_LANGUAGE_H
#define WF_BASE_LANGUAGE_H

typedef enum wf_language {
  WF_LANGUAGE_UNKNOWN,
  WF_LANGUAGE_IR,
  WF_LANGUAGE_BITCODE,
  WF_LANGUAGE_MIR,
  WF_LANGUAGE_HIP,
  WF_LANGUAGE_OPENCL,
} wf_language;

wf_language wf_language_of(const char *path);

#endif
