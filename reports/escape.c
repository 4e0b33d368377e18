// Keeping users' text as text in terminals, pages and comments.
#include "reports/escape.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

// The length of the UTF-8 sequence at `at`, or 0 if it is not valid.
static int decode(const char *at, uint32_t *point) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)at;
  int length = 0;
  while (length < 5 && bytes[0] & 0x80 >> length)
    length++;
  *point = bytes[0] & 0x7fU >> length;
  if (length == 0)
    return 1;
  if (length == 1 || length > 4)
    return 0;
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    *point = *point << 6 | (bytes[i] & 0x3fU);
  }
  bool surrogate = *point >= 0xd800 && *point <= 0xdfff;
  return *point < least[length] || *point > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t point) {
  return (point < ' ' && point != '\n' && point != '\t') ||
         (point >= 0x7f && point <= 0x9f) ||
         (point >= 0x202a && point <= 0x202e) ||
         (point >= 0x2066 && point <= 0x2069) || point == 0xfffe ||
         point == 0xffff;
}

static char *cleaned(wf_arena *arena, const char *words, bool keep_controls) {
  wf_text text = {.arena = arena};
  wf_append(&text, "");
  while (*words) {
    uint32_t point;
    int length = decode(words, &point);
    if (length && (keep_controls || !is_control(point)))
      wf_append_bytes(&text, words, (size_t)length);
    else
      wf_append(&text, "\uFFFD");
    words += length ? length : 1;
  }
  return text.data;
}

const char *wf_valid_utf8(wf_arena *arena, const char *words) {
  return cleaned(arena, words, true);
}

const char *wf_printable(wf_arena *arena, const char *words) {
  return cleaned(arena, words, false);
}

const char *wf_one_line(wf_arena *arena, const char *words) {
  char *line = cleaned(arena, words, false);
  for (char *c = line; (c = strpbrk(c, "\n\t"));)
    *c = ' ';
  return line;
}

const char *wf_xml(wf_arena *arena, const char *words) {
  wf_text text = {.arena = arena};
  for (const char *c = wf_printable(arena, words); *c; c++)
    if (strchr("<>&\"'", *c))
      wf_appendf(&text, "&#%d;", *c);
    else
      wf_append_bytes(&text, c, 1);
  return wf_text_string(&text);
}

// Whether the character at `c` could start markup, a link or a formula.
static bool is_markup(const char *line, const char *c) {
  bool after_word = c > line && isalnum((unsigned char)c[-1]);
  if (*c == '_')
    return !after_word || !isalnum((unsigned char)c[1]);
  if (*c == '-' || *c == '+' || *c == '=')
    return c == line;
  if (*c == '.' && c - line >= 3 && wf_starts_with(c - 3, "www"))
    return true;
  if (*c == '.' || *c == ')')
    return c > line && line + strspn(line, "0123456789") == c &&
           (c[1] == ' ' || !c[1]);
  if (*c == ':')
    return c[1] && c[1] != ' ';
  return strchr("\\`*[]<>&|~#$@", *c) != NULL;
}

const char *wf_markdown(wf_arena *arena, const char *words) {
  wf_text text = {.arena = arena};
  const char *line = wf_one_line(arena, words);
  line += strspn(line, " ");
  for (const char *c = line; *c; c++) {
    wf_appendf(&text, "%s%c", is_markup(line, c) ? "\\" : "", *c);
    if (*c == '@')
      wf_append(&text, WF_WORD_JOINER);
  }
  return wf_text_string(&text);
}

// More backticks than `words` has in a row, and at least `least`.
static const char *fence(wf_arena *arena, const char *words, size_t least) {
  for (const char *c = words; (c = strchr(c, '`'));) {
    size_t run = strspn(c, "`");
    least = run >= least ? run + 1 : least;
    c += run;
  }
  return memset(wf_allocate(arena, least + 1, 1), '`', least);
}

const char *wf_markdown_code(wf_arena *arena, const char *words) {
  const char *line = wf_one_line(arena, words), *ticks = fence(arena, line, 1);
  const char *pad = ticks[1] || !*line ? " " : "";
  return wf_format(arena, "%s%s%s%s%s", ticks, pad, line, pad, ticks);
}

const char *wf_markdown_cell_code(wf_arena *arena, const char *words) {
  wf_text text = {.arena = arena};
  for (const char *c = wf_markdown_code(arena, words); *c; c++)
    wf_appendf(&text, "%s%c", *c == '|' ? "\\" : "", *c);
  return wf_text_string(&text);
}

void wf_append_markdown_block(wf_text *text, const char *language,
                              const char *block) {
  block = wf_printable(text->arena, block);
  const char *ticks = fence(text->arena, block, 3);
  wf_appendf(text, "%s%s\n%s%s%s\n", ticks, language, block,
             wf_ends_with(block, "\n") ? "" : "\n", ticks);
}

const char *wf_file_name(wf_arena *arena, const char *words) {
  enum { BYTE_LIMIT = 80 };
  char *name = cleaned(arena, words, false);
  for (char *c = name; *c; c++)
    if (!(*c & 0x80) && !isalnum((unsigned char)*c) &&
        (c == name || !strchr("+-", *c)))
      *c = '_';
  if (strlen(name) <= BYTE_LIMIT)
    return name;
  int length = BYTE_LIMIT;
  while ((name[length] & 0xc0) == 0x80)
    length--;
  return wf_format(arena, "%.*s-%08x", length, name,
                   (unsigned)XXH3_64bits(words, strlen(words)));
}

const char *wf_uri_path(wf_arena *arena, const char *path) {
  wf_text text = {.arena = arena};
  if (path[0] == '/')
    wf_append(&text, "file://");
  for (const char *c = path; *c; c++)
    if (isalnum((unsigned char)*c) || strchr("/-._~", *c))
      wf_append_bytes(&text, c, 1);
    else
      wf_appendf(&text, "%%%02X", (unsigned char)*c);
  return wf_text_string(&text);
}
