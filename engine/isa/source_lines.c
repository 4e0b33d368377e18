// Instructions of one line share one record of it.
#include "isa/source_lines.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>

// The value of a span of decimal digits, or -1.
static int number_of(wf_isa_span digits) {
  int number = digits.start < digits.end ? 0 : -1;
  for (const char *at = digits.start; at < digits.end; at++) {
    if (!wf_is_digit(*at) || number >= INT_MAX / 10)
      return -1;
    number = number * 10 + (*at - '0');
  }
  return number;
}

static const char *intern(wf_source_lines *lines, wf_syntax *syntax,
                          wf_isa_span path) {
  const char **known = WF_MAP_GET(syntax->scratch, &lines->paths, path.start,
                                  wf_span_length(path), const char *);
  if (!*known)
    *known = wf_copy_text(syntax->lasting, path.start, wf_span_length(path));
  return *known;
}

static void move_to(wf_source_lines *lines, const char *path, int line) {
  lines->current = (wf_source_line){path, path && line > 0 ? line : 0};
  lines->shared = NULL;
}

// .file 1 "name", or .file 1 "folder" "name".
void wf_read_file_directive(wf_source_lines *lines, wf_syntax *syntax,
                            wf_isa_span rest) {
  int number = number_of(wf_take_name(&rest));
  wf_isa_span path = wf_take_symbol(&rest);
  if (rest.start < rest.end && *rest.start == '"') {
    wf_isa_span name = wf_take_symbol(&rest);
    path = *name.start == '/' || path.start == path.end
               ? name
               : wf_span_of(wf_format(syntax->scratch, "%.*s/%.*s",
                                      (int)wf_span_length(path), path.start,
                                      (int)wf_span_length(name), name.start));
  }
  if (number >= 0 && path.start < path.end)
    *WF_MAP_GET(syntax->scratch, &lines->files, &number, sizeof number,
                const char *) = intern(lines, syntax, path);
}

void wf_read_loc_directive(wf_source_lines *lines, wf_isa_span rest) {
  int file = number_of(wf_take_name(&rest));
  const char **path = wf_map_find(&lines->files, &file, sizeof file);
  move_to(lines, path ? *path : NULL, number_of(wf_take_name(&rest)));
}

void wf_read_listed_line(wf_source_lines *lines, wf_syntax *syntax,
                         wf_isa_span comment) {
  comment = wf_trim_span(comment);
  const char *colon = memrchr(comment.start, ':', wf_span_length(comment));
  int line = colon && colon > comment.start
                 ? number_of((wf_isa_span){colon + 1, comment.end})
                 : -1;
  if (line >= 0)
    move_to(lines, intern(lines, syntax, (wf_isa_span){comment.start, colon}),
            line);
}

const wf_source_line *wf_current_source_line(wf_source_lines *lines,
                                             wf_syntax *syntax) {
  if (lines->current.line && !lines->shared)
    lines->shared = WF_COPY(syntax->arena, &lines->current, 1);
  return lines->shared;
}
