// ICU detects the encoding and converts it. What is ours is the tidying of line
// ends and spaces.
#include "base/encoding.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

enum {
  END_OF_FILE = 0x1a,
  ZERO_WIDTH_SPACE = 0x200b,
  WORD_JOINER = 0x2060,
  BYTE_ORDER_MARK = 0xfeff,
  // ICU gives less than this to an encoding that nothing speaks for.
  LEAST_CONFIDENCE = 25,
  MOST_GROWTH = 3, // bytes of UTF-8 for a byte of any encoding
};

// ICU ranks other encodings by the letter statistics of prose, which say
// nothing about code, so it is asked only which form of Unicode this is.
static const char *charset_of(const char *bytes, int length,
                              UErrorCode *status) {
  const char *charset =
      ucnv_detectUnicodeSignature(bytes, length, NULL, status);
  UCharsetDetector *detector = ucsdet_open(status);
  ucsdet_setText(detector, bytes, length, status);
  int count = 0;
  const UCharsetMatch **matches =
      charset ? NULL : ucsdet_detectAll(detector, &count, status);
  for (int i = 0; !charset && i < count; i++)
    if (wf_starts_with(ucsdet_getName(matches[i], status), "UTF-") &&
        ucsdet_getConfidence(matches[i], status) >= LEAST_CONFIDENCE)
      charset = ucsdet_getName(matches[i], status);
  ucsdet_close(detector);
  return charset ? charset : "UTF-8";
}

// Files that were edited in two encodings have always been read, each stray
// byte as Windows-1252.
static void read_stray_bytes(const void *context, UConverterToUnicodeArgs *to,
                             const char *bytes, int32_t length,
                             UConverterCallbackReason reason,
                             UErrorCode *status) {
  (void)context;
  if (reason > UCNV_IRREGULAR)
    return;
  UChar letters[U8_MAX_LENGTH + 1];
  *status = U_ZERO_ERROR;
  UConverter *western = ucnv_open("windows-1252", status);
  length =
      ucnv_toUChars(western, letters, WF_COUNT(letters), bytes, length, status);
  ucnv_cbToUWriteUChars(to, letters, length, 0, status);
  ucnv_close(western);
}

// ASCII is UTF-8 already, and detection would take longer than an audit.
static bool is_ascii(const char *bytes, int length) {
  bool ascii = true;
  for (int i = 0; i < length; i++)
    ascii &= (signed char)bytes[i] > 0;
  return ascii;
}

// In place; there is room for a newline and a NUL after the text.
static bool tidy(uint8_t *text, int length, const char *path, wf_error *error) {
  int line = 1, out = 0;
  for (UChar32 at = 0, code = 0, previous = 0; at < length; previous = code) {
    U8_NEXT_UNSAFE(text, at, code);
    if (code == 0)
      return wf_fail_at(error, path, line, 0,
                        "a NUL byte: this is not a text file");
    if (code == BYTE_ORDER_MARK || code == ZERO_WIDTH_SPACE ||
        code == WORD_JOINER || (code == '\n' && previous == '\r') ||
        (code == END_OF_FILE && at == length))
      continue;
    UChar32 kept = code == '\r' ? '\n' : code;
    if (code > 0x7f && u_charType(code) == U_SPACE_SEPARATOR)
      kept = ' ';
    line += kept == '\n';
    U8_APPEND_UNSAFE(text, out, (uint32_t)kept);
    assert(out <= at);
  }
  if (out && text[out - 1] != '\n')
    text[out++] = '\n';
  text[out] = '\0';
  return true;
}

char *wf_clean_text(wf_arena *arena, const char *path, const void *bytes,
                    size_t length, wf_error *error) {
  assert(length < INT32_MAX / MOST_GROWTH); // every reader's limit is lower
  int size = (int)length;
  bool ascii = is_ascii(bytes, size);
  int room = ascii ? size : MOST_GROWTH * size;
  char *text = WF_NEW(arena, char, room + 2);
  UErrorCode status = U_ZERO_ERROR;
  if (!ascii) {
    UConverter *from = ucnv_open(charset_of(bytes, size, &status), &status);
    ucnv_setToUCallBack(from, read_stray_bytes, NULL, NULL, NULL, &status);
    size =
        ucnv_toAlgorithmic(UCNV_UTF8, from, text, room, bytes, size, &status);
    ucnv_close(from);
  } else if (size) {
    memcpy(text, bytes, length);
  }
  if (U_FAILURE(status)) {
    wf_fail_at(error, path, 0, 0, "cannot decode it: %s", u_errorName(status));
    return NULL;
  }
  return tidy((uint8_t *)text, size, path, error) ? text : NULL;
}
