// Turning the bytes of a text file into clean UTF-8.
#include "base/file.h"

#include <string.h>

typedef enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

typedef struct decoder {
  const unsigned char *next, *end;
  encoding encoding;
} decoder;

enum { BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd, END_OF_FILE = 0x1a };

// Without a mark, UTF-16 shows as a NUL beside each ASCII character.
static encoding detect(const unsigned char *bytes, size_t length) {
  if (length < 2)
    return UTF8;
  if (bytes[0] == 0xff && bytes[1] == 0xfe)
    return UTF16_LITTLE;
  if (bytes[0] == 0xfe && bytes[1] == 0xff)
    return UTF16_BIG;
  if (length >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
    return UTF16_LITTLE;
  if (length >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
    return UTF16_BIG;
  return UTF8;
}

static uint32_t next_unit(decoder *input) {
  if (input->end - input->next < 2) {
    input->next = input->end;
    return REPLACEMENT;
  }
  uint32_t first = input->next[0], second = input->next[1];
  input->next += 2;
  return input->encoding == UTF16_BIG ? first << 8 | second
                                      : second << 8 | first;
}

static bool is_surrogate(uint32_t code) {
  return code >= 0xd800 && code < 0xe000;
}

static uint32_t next_utf16(decoder *input) {
  uint32_t high = next_unit(input);
  if (!is_surrogate(high))
    return high;
  decoder ahead = *input;
  uint32_t low = next_unit(&ahead);
  if (high >= 0xdc00 || low < 0xdc00 || !is_surrogate(low))
    return REPLACEMENT;
  *input = ahead;
  return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

// The part of Windows-1252 that is not Latin-1.
static uint32_t single_byte(uint32_t byte) {
  static const uint16_t codes[32] = {
      0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021,
      0x02c6, 0x2030, 0x0160, 0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd,
      0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
      0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
  return byte >= 0x80 && byte < 0xa0 ? codes[byte - 0x80] : byte;
}

// A byte that starts no valid sequence is taken as Windows-1252.
static uint32_t next_utf8(decoder *input) {
  static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  uint32_t lead = *input->next++;
  int more = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
  if (more == 0 || lead > 0xf4 || input->end - input->next < more)
    return single_byte(lead);
  uint32_t code = lead & (0x3fU >> more);
  for (int i = 0; i < more; i++) {
    if ((input->next[i] & 0xc0) != 0x80)
      return single_byte(lead);
    code = code << 6 | (input->next[i] & 0x3fU);
  }
  if (code < smallest[more] || code > 0x10ffff || is_surrogate(code))
    return single_byte(lead);
  input->next += more;
  return code;
}

static char *put_utf8(char *out, uint32_t code) {
  static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = (char)(leads[more] | code >> (6 * more));
  while (more-- > 0)
    *out++ = (char)(0x80 | (code >> (6 * more) & 0x3f));
  return out;
}

static bool is_wide_space(uint32_t code) {
  return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f ||
         code == 0x3000;
}

static bool is_invisible(uint32_t code) {
  return code == BYTE_ORDER_MARK || code == 0x200b || code == 0x2060;
}

char *wf_clean_text(wf_arena *arena, const char *path, const void *bytes,
                    size_t length, wf_error *error) {
  const unsigned char *first = bytes;
  if (length == 0)
    return wf_copy_text(arena, "", 0);
  decoder input = {first, first + length, detect(first, length)};
  size_t room = length + 2;
  for (size_t i = 0; i < length; i++) // a byte grows to at most three
    room += input.encoding != UTF8 || first[i] >= 0x80 ? 2 : 0;
  char *text = wf_allocate(arena, room, 1), *out = text;
  int line = 1;
  for (uint32_t code = 0, previous = 0; input.next < input.end;
       previous = code) {
    code = input.encoding == UTF8 ? next_utf8(&input) : next_utf16(&input);
    if (code == 0) {
      wf_fail_at(error, path, line, 0, "a NUL byte: this is not a text file");
      return NULL;
    }
    if (is_invisible(code) || (code == '\n' && previous == '\r') ||
        (code == END_OF_FILE && input.next == input.end))
      continue;
    bool ends_line = code == '\r' || code == '\n';
    line += ends_line;
    if (ends_line)
      *out++ = '\n';
    else
      out = put_utf8(out, is_wide_space(code) ? ' ' : code);
  }
  if (out > text && out[-1] != '\n')
    *out = '\n';
  return text;
}
