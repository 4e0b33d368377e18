// Compressed offload bundles (clang's "Clang Offload Bundler", "Compression and
// Decompression"). Private to the audit.
#ifndef WF_AUDIT_COMPRESSED_H
#define WF_AUDIT_COMPRESSED_H

#include "audit/extent.h"

#define WF_COMPRESSED_MAGIC "CCOB"

// False where the magic's four letters are there by chance.
bool wf_is_compressed_bundle(wf_extent file, uint64_t start);
// Writes the plain bundle to `path`, and gives the offset after the compressed
// one. On failure `*end` is left as it is.
bool wf_decompress_bundle(wf_extent file, uint64_t start, const char *path,
                          uint64_t *end, wf_error *error);

#endif
