// Programs of asynchronous copies and marks, written first as a script:
//
//   C  a copy into LDS     L  a global load     ( | )  if choice, else, end
//   O  a copy out of LDS   S  a global store    [ ]    a loop of two trips
//   M  a mark              F  a flat LDS load   0 1 2  a wait for marks
//   T  a tensor copy into LDS
#include "generate/idiom.h"

#include "base/text.h"
#include <assert.h>
#include <ctype.h>
#include <string.h>

enum { TRIPS = 2, MOST_LEFT = 2, MOST_COPIES = 8, MOST_MARKS = 12 };

static const char *const groups[] = {"CM",  "M",   "C",  "CCM", "CLM",
                                     "CMS", "CFM", "OM", "COM", "TM"};

// The letters stand for the groups, and w for the wait.
static const char *const two_groups[] = {"abw",    "(a)bw", "a(b)w",
                                         "(a|b)w", "[a]bw", "a[b]w",
                                         "a[bw]",  "awbw",  "a(bw)"};
static const char *const three_groups[] = {"abcw", "a(b)cw", "a(b|c)w",
                                           "ab[cw]"};

// A bit for each trip of each copy.
typedef struct progress {
  unsigned started, complete;
  unsigned marks[MOST_MARKS]; // what had started before each
  int mark_count, oldest;
} progress;

static bool is_copy(char letter) {
  return letter == 'C' || letter == 'O' || letter == 'T';
}

static int copies_before(const char *script, const char *at) {
  int count = 0;
  for (; script < at; script++)
    count += is_copy(*script);
  return count;
}

// Blocks do not nest.
static progress follow(const char *script, bool taken) {
  progress p = {0};
  int trip = 0;
  for (const char *at = script; *at; at++) {
    if (is_copy(*at))
      p.started |= 1U << (TRIPS * copies_before(script, at) + trip);
    else if (*at == 'M')
      p.marks[p.mark_count++] = p.started;
    else if (*at == '(' && !taken)
      at += strcspn(at, "|)");
    else if (*at == '|')
      at = strchr(at, ')');
    else if (*at == ']' && ++trip < TRIPS)
      at = strchr(script, '[');
    else if (*at == ']')
      trip = 0;
    while (isdigit((unsigned char)*at) && p.mark_count - p.oldest > *at - '0')
      p.complete |= p.marks[p.oldest++];
    assert(p.mark_count < MOST_MARKS);
  }
  return p;
}

// Those that some path starts, and none leaves in flight.
static unsigned settled_copies(const char *script) {
  progress a = follow(script, true), b = follow(script, false);
  return (a.started | b.started) & ~(a.started & ~a.complete) &
         ~(b.started & ~b.complete);
}

// From a new word that holds 1 to word `index` of a location of `length`.
static wf_statement put_copy(wf_cursor *cursor, char letter, int length,
                             wf_program_value index) {
  wf_action copy = {WF_DMA_ASYNC, letter == 'O' ? WF_GLOBAL : WF_LOCAL,
                    .outward = letter == 'O'};
  wf_statement *statement = wf_put_unrelated(cursor, &copy);
  statement->tensor = letter == 'T';
  statement->destination_index = index;
  cursor->sketch.program->locations.items[statement->destination].length =
      length;
  return *statement;
}

static void put_wait(wf_cursor *cursor, int left) {
  wf_put_keyword(cursor, WF_WAIT_ASYNCMARK)->count = left;
}

static wf_statement *put_read(wf_cursor *cursor, int location,
                              wf_program_value index) {
  wf_statement *read =
      wf_put_action(cursor, &(wf_action){.operation = WF_LOAD}, location);
  read->index = index;
  return read;
}

static void put_other(wf_cursor *cursor, char letter) {
  static const char keywords[] = "M(|)]";
  static const wf_operation operations[] = {WF_ASYNCMARK, WF_IF_CHOICE, WF_ELSE,
                                            WF_END, WF_END};
  if (strchr(keywords, letter))
    wf_put_keyword(cursor, operations[strchr(keywords, letter) - keywords]);
  else if (letter == '[')
    wf_put_keyword(cursor, WF_REPEAT)->count = TRIPS;
  else if (isdigit((unsigned char)letter))
    put_wait(cursor, letter - '0');
  else // An atomic, so that llc leaves it where it is.
    wf_put_unrelated(cursor, &(wf_action){letter == 'S' ? WF_STORE : WF_LOAD,
                                          letter == 'F' ? WF_LOCAL : WF_GLOBAL,
                                          letter == 'F' ? WF_POINTER_FLAT
                                                        : WF_POINTER_DIRECT,
                                          WF_MONOTONIC, .scope = WF_WAVEFRONT});
}

static bool write_script(wf_sketch sketch, const char *script) {
  unsigned settled = settled_copies(script);
  if (!settled)
    return false;
  wf_cursor cursor = wf_add_thread(sketch, 0, 0);
  wf_statement copies[MOST_COPIES];
  int count = 0;
  bool looping = false;
  for (const char *at = script; *at; at++) {
    looping = *at == '[' || (looping && *at != ']');
    assert(count < MOST_COPIES);
    if (is_copy(*at))
      copies[count++] = put_copy(
          &cursor, *at, looping ? TRIPS + 1 : 0,
          (wf_program_value){looping ? WF_VALUE_TRIP : WF_VALUE_NUMBER, 0});
    else
      put_other(&cursor, *at);
  }
  // The youngest is the likeliest to be missed, so it is read first.
  for (int bit = TRIPS * count; bit--;) {
    const wf_statement *copy = &copies[bit / TRIPS];
    bool looped = copy->destination_index.kind == WF_VALUE_TRIP;
    if (settled >> bit & 1)
      put_read(&cursor, copy->destination,
               wf_number(looped ? bit % TRIPS + 1 : 0));
  }
  return true;
}

static bool write_groups(wf_sketch sketch, int code, const char *const *layouts,
                         int layout_count) {
  int left = wf_take_digit(&code, MOST_LEFT + 1);
  wf_text script = {.arena = sketch.arena};
  for (const char *at = layouts[wf_take_digit(&code, layout_count)]; *at; at++)
    if (*at == 'w')
      wf_appendf(&script, "%d", left);
    else if (islower((unsigned char)*at))
      wf_append(&script, groups[wf_take_digit(&code, WF_COUNT(groups))]);
    else
      wf_append_bytes(&script, at, 1);
  return write_script(sketch, wf_text_string(&script));
}

static bool write_two(wf_sketch sketch, int code) {
  return write_groups(sketch, code, two_groups, WF_COUNT(two_groups));
}

static bool write_three(wf_sketch sketch, int code) {
  return write_groups(sketch, code, three_groups, WF_COUNT(three_groups));
}

// Each trip starts the copy of a later tile, and adds up the oldest.
static bool write_pipeline(wf_sketch sketch, int code) {
  int ahead = 1 + wf_take_digit(&code, 2), trips = 2 + wf_take_digit(&code, 2);
  bool waits_first = wf_take_digit(&code, 2);
  char other = " LSF"[code];
  wf_cursor cursor = wf_add_thread(sketch, 0, 0);
  wf_statement copy = put_copy(&cursor, 'C', ahead + trips, wf_number(0));
  wf_put_keyword(&cursor, WF_ASYNCMARK);
  for (int i = 1; i < ahead; i++) {
    wf_put(&cursor, copy)->destination_index = wf_number(i);
    wf_put_keyword(&cursor, WF_ASYNCMARK);
  }
  wf_put_keyword(&cursor, WF_REPEAT)->count = trips;
  const wf_program_value trip = {WF_VALUE_TRIP, 0};
  wf_program_value oldest = wf_put_sum(&cursor, trip, WF_RMW_SUB, wf_number(1));
  copy.destination_index =
      wf_put_sum(&cursor, trip, WF_RMW_ADD, wf_number(ahead - 1));
  if (waits_first)
    put_wait(&cursor, ahead - 1);
  wf_put(&cursor, copy);
  if (other != ' ')
    put_other(&cursor, other);
  wf_put_keyword(&cursor, WF_ASYNCMARK);
  if (!waits_first)
    put_wait(&cursor, ahead);
  wf_program_value read =
      wf_register(put_read(&cursor, copy.destination, oldest)->result);
  wf_put_sum(&cursor, read, WF_RMW_ADD,
             wf_register(wf_free_register(wf_cursor_thread(&cursor))));
  wf_put_keyword(&cursor, WF_END);
  put_wait(&cursor, 0);
  return true;
}

enum { GROUPS = WF_COUNT(groups), WAITS = MOST_LEFT + 1 };

const wf_idiom wf_two_marks = {WAITS * WF_COUNT(two_groups) * GROUPS * GROUPS,
                               write_two, "marks"};
const wf_idiom wf_three_marks = {WAITS * WF_COUNT(three_groups) * GROUPS *
                                     GROUPS * GROUPS,
                                 write_three, "marks"};
const wf_idiom wf_copy_pipelines = {2 * 2 * 2 * 4, write_pipeline, "pipeline"};
