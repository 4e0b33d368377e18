// zlib and zstd are called here, since clang-offload-bundler refuses IDs newer
// than itself, and cannot say where a bundle of version 1 ends.
#include "audit/compressed.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { PIECE = 1 << 16, NEWEST_VERSION = 3, HASH_BYTES = 8 };
enum { METHOD_ZLIB, METHOD_ZSTD };

typedef struct compression {
  char magic[4];
  uint16_t version, method;
} compression;

typedef struct decompressor {
  z_stream zlib;
  ZSTD_DStream *zstd; // NULL for zlib
  bool ended;
} decompressor;

bool wf_is_compressed_bundle(wf_extent file, uint64_t start) {
  enum { PLAUSIBLE = 64 };
  compression header;
  return wf_read_extent(file, start, &header, sizeof header) &&
         header.version >= 1 && header.version < PLAUSIBLE &&
         header.method < PLAUSIBLE;
}

// Moves both buffers on. False if the stream is damaged.
static bool decompress_piece(decompressor *with, ZSTD_inBuffer *in,
                             ZSTD_outBuffer *out) {
  if (with->zstd) {
    size_t wanted = ZSTD_decompressStream(with->zstd, out, in);
    with->ended = wanted == 0;
    return !ZSTD_isError(wanted);
  }
  with->zlib.next_in = (Bytef *)in->src + in->pos;
  with->zlib.avail_in = (uInt)(in->size - in->pos);
  with->zlib.next_out = out->dst;
  with->zlib.avail_out = (uInt)out->size;
  int status = inflate(&with->zlib, Z_NO_FLUSH);
  in->pos = in->size - with->zlib.avail_in;
  out->pos = out->size - with->zlib.avail_out;
  with->ended = status == Z_STREAM_END;
  return with->ended || status == Z_OK;
}

// The stream at `*at` must give exactly `left` bytes.
static bool decompress(decompressor *with, wf_extent file, uint64_t *at,
                       uint64_t left, FILE *plain) {
  char input[PIECE];
  char output[4 * PIECE];
  while (!with->ended) {
    ZSTD_inBuffer in = {input,
                        file.size - *at < PIECE ? file.size - *at : PIECE, 0};
    ZSTD_outBuffer out = {output, sizeof output, 0};
    if (!wf_read_extent(file, *at, input, in.size) ||
        !decompress_piece(with, &in, &out) ||
        (!in.pos && !out.pos && !with->ended) || out.pos > left ||
        fwrite(output, 1, out.pos, plain) != out.pos)
      return false;
    *at += in.pos;
    left -= out.pos;
  }
  return left == 0;
}

bool wf_decompress_bundle(wf_extent file, uint64_t start, const char *path,
                          uint64_t *end, wf_error *error) {
  compression header = {0};
  wf_read_extent(file, start, &header, sizeof header);
  if (header.version > NEWEST_VERSION || header.method > METHOD_ZSTD)
    return wf_fail(
        error,
        "a compressed bundle of version %d and method %d, which is not known",
        header.version, header.method);
  // From version 2 its own size comes before that of its content.
  uint64_t width = header.version < 3 ? 4 : 8;
  uint64_t at = start + sizeof header + (header.version > 1 ? width : 0);
  uint64_t size = 0;
  bool ok = wf_read_extent(file, at, &size, width) &&
            wf_extent_holds(file, at, width + HASH_BYTES);
  at += width + HASH_BYTES;
  FILE *plain = fopen(path, "wbe");
  if (!plain)
    return wf_fail(error, "cannot write %s: %s", path, strerror(errno));
  decompressor with = {
      .zstd = header.method == METHOD_ZSTD ? ZSTD_createDStream() : NULL};
  ok = ok && inflateInit(&with.zlib) == Z_OK &&
       decompress(&with, file, &at, size, plain);
  inflateEnd(&with.zlib);
  ZSTD_freeDStream(with.zstd);
  bool written = !ferror(plain);
  if (fclose(plain) != 0 || !written)
    return wf_fail(error, "cannot write %s: %s", path, strerror(errno));
  *end = ok ? at : *end;
  return ok || wf_fail(error, "this compressed bundle is cut short or damaged");
}
