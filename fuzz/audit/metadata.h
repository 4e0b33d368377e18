// The sizes of workgroups, from a code object's metadata (AMDGPUUsage, "Code
// Object V3 Metadata"). What cannot be read is left unknown. Private.
#ifndef WF_AUDIT_METADATA_H
#define WF_AUDIT_METADATA_H

#include "base/map.h"
#include "isa/assembly.h"

// All zeros is empty.
typedef struct wf_workgroups {
  wf_map kernels;
} wf_workgroups;

// The MessagePack of a note, and the YAML of .amdgpu_metadata.
void wf_read_packed_metadata(wf_arena *arena, const uint8_t *bytes, size_t size,
                             wf_workgroups *workgroups);
void wf_read_yaml_metadata(wf_arena *arena, const char *text,
                           wf_workgroups *workgroups);
void wf_apply_workgroup(const wf_workgroups *workgroups, wf_function *function);

#endif
