// What llc made of each kernel, in bounded memory. When the young half is full
// the old half is dropped; a kernel that is asked for again becomes young.
#ifndef WF_PIPELINE_KERNEL_CACHE_H
#define WF_PIPELINE_KERNEL_CACHE_H

#include "llc/batch.h"

typedef struct wf_kernel_cache wf_kernel_cache;

wf_kernel_cache *wf_new_kernel_cache(size_t bytes);
void wf_free_kernel_cache(wf_kernel_cache *cache);
// Both deal in the kernel's status, reason and code. What is found is valid
// until the next call.
const wf_llc_kernel *wf_find_kernel(wf_kernel_cache *cache, uint64_t key);
void wf_keep_kernel(wf_kernel_cache *cache, uint64_t key,
                    const wf_llc_kernel *kernel);

#endif
