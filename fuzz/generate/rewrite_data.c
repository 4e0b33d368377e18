// Rewrites of what an access reaches, and of what it does there.
#include "generate/rewrite.h"

#include "generate/fit.h"
#include "generate/flow.h"
#include "program/registers.h"
#include <string.h>

static wf_location *location_of(const wf_cursor *at) {
  return &at->sketch.program->locations.items[wf_statement_at(at)->location];
}

// Whether it accesses one word that no sample or BVH read does.
static bool reaches_a_word(const wf_cursor *at) {
  const wf_statement *access = wf_statement_at(at);
  if (!wf_accesses_memory(access) || location_of(at)->length)
    return false;
  WF_EACH_STATEMENT(other, at->sketch.program) {
    if (wf_touches(other, access->location) &&
        (wf_is_image_access(other->operation) || other->width))
      return false;
  }
  return true;
}

// The word `from` becomes word `index` of the array `to`.
static void move_word(wf_program *program, int from, int to, int index) {
  WF_EACH_STATEMENT(access, program) {
    if (wf_accesses_memory(access) && access->location == from) {
      access->location = to;
      access->index = wf_number(index);
    }
    if (wf_takes(access->operation, WF_TAKES_DESTINATION) &&
        access->destination == from) {
      access->destination = to;
      access->destination_index = wf_number(index);
    }
  }
}

static void make_array(const wf_cursor *at, int length, int index) {
  int location = wf_statement_at(at)->location;
  location_of(at)->length = length;
  move_word(at->sketch.program, location, location, index);
}

// The register of the last read before the cursor that is never undefined.
static int defined_read_before(const wf_cursor *at) {
  const wf_statement *statements = wf_cursor_thread(at)->statements.items;
  for (int i = at->index; i--;)
    if (statements[i].result != WF_NO_REGISTER &&
        wf_accesses_memory(&statements[i]) &&
        !wf_may_race(at->sketch.program, statements[i].location))
      return statements[i].result;
  return WF_NO_REGISTER;
}

// The next access of the thread to another word of that space joins it in one
// array, so that only their offsets tell them apart.
static bool join_words(wf_cursor at) {
  const wf_location *first = location_of(&at);
  for (wf_cursor next = at;
       next.index < wf_cursor_thread(&at)->statements.count; next.index++) {
    if (!reaches_a_word(&next) || location_of(&next) == first ||
        location_of(&next)->space != first->space ||
        location_of(&next)->initial != first->initial)
      continue;
    make_array(&at, 2, 0);
    move_word(at.sketch.program, wf_statement_at(&next)->location,
              wf_statement_at(&at)->location, 1);
    wf_drop_unused_locations(at.sketch.program);
    return true;
  }
  return false;
}

// A flag that was seen is 1 or more, and an index is cut down to the last word.
static bool to_array(wf_cursor at, int variant) {
  enum { CONSTANT, BY_FLAG, JOINED };
  if (!reaches_a_word(&at))
    return false;
  if (variant == JOINED)
    return join_words(at);
  int flag = defined_read_before(&at);
  if (variant == BY_FLAG && flag == WF_NO_REGISTER)
    return false;
  make_array(&at, 2, 1);
  if (variant == BY_FLAG)
    wf_statement_at(&at)->index = wf_register(flag);
  return true;
}

// Atomics of different sizes race, so an atomic's peers change with it.
static bool can_resize(const wf_cursor *at) {
  const wf_statement *access = wf_statement_at(at);
  if (!wf_takes(access->operation, WF_TAKES_WIDTH) || !reaches_a_word(at))
    return false;
  WF_EACH_STATEMENT(peer, at->sketch.program) {
    if (access->ordering != WF_PLAIN && wf_touches(peer, access->location) &&
        !wf_takes(peer->operation, WF_TAKES_WIDTH))
      return false;
  }
  return true;
}

// A wide load needs registers in a row.
static void set_width(wf_thread *thread, wf_statement *access, int width) {
  if (width > WF_WORD_BYTES && access->result != WF_NO_REGISTER)
    wf_rename_register(thread, access->result, wf_free_register(thread));
  access->width = width;
}

static void resize(const wf_cursor *at, int width) {
  const wf_statement *access = wf_statement_at(at);
  WF_EACH_STATEMENT(peer, at->sketch.program) {
    if (peer == access ||
        (access->ordering != WF_PLAIN && wf_touches(peer, access->location))) {
      set_width(peer_thread, peer, width);
      peer->index = wf_number(0);
    }
  }
}

static bool to_narrow(wf_cursor at, int variant) {
  if (!can_resize(&at))
    return false;
  resize(&at, 1 << variant);
  return true;
}

// The others keep to the last word of those that it covers.
static bool to_wide(wf_cursor at, int variant) {
  int words = 2 << variant;
  if (!can_resize(&at) ||
      (variant && wf_statement_at(&at)->ordering != WF_PLAIN))
    return false;
  make_array(&at, words, words - 1);
  resize(&at, words * WF_WORD_BYTES);
  return true;
}

// A write's value comes to depend on a read. It is as it was if that gave 1.
static bool to_arithmetic(wf_cursor at, int variant) {
  const wf_statement *write = wf_statement_at(&at);
  int read = defined_read_before(&at);
  if (!wf_takes(write->operation, WF_TAKES_VALUE) ||
      !wf_accesses_memory(write) || write->value.kind != WF_VALUE_NUMBER ||
      wf_is_float_rmw(write->rmw) || read == WF_NO_REGISTER)
    return false;
  wf_rmw operator_used = (wf_rmw)(WF_RMW_ADD + variant);
  int value = (int)write->value.number;
  int operand = operator_used == WF_RMW_ADD   ? value - 1
                : operator_used == WF_RMW_SUB ? value + 1
                : operator_used == WF_RMW_XOR ? value ^ 1
                                              : value;
  wf_program_value sum =
      wf_put_sum(&at, wf_number(operand), operator_used, wf_register(read));
  wf_statement_at(&at)->value = sum;
  return true;
}

static bool to_rare_update(wf_cursor at, int variant) {
  wf_statement *update = wf_statement_at(&at);
  if (!wf_takes(update->operation, WF_TAKES_RMW) || update->rmw > WF_RMW_ADD)
    return false;
  update->rmw = (wf_rmw)(WF_RMW_NAND + variant);
  return true;
}

static uint32_t float_bits(uint32_t number) {
  float value = (float)number;
  memcpy(&number, &value, sizeof number);
  return number;
}

// Small integers would be denormal, which atomics may flush. So every value of
// the location becomes a float.
static bool to_float(wf_cursor at, int variant) {
  wf_statement *update = wf_statement_at(&at);
  if (!wf_takes(update->operation, WF_TAKES_RMW) || update->rmw > WF_RMW_ADD)
    return false;
  WF_EACH_STATEMENT(write, at.sketch.program) {
    if (wf_writes_to(write, update->location) &&
        (!wf_takes(write->operation, WF_TAKES_VALUE) ||
         write->rmw > WF_RMW_ADD || write->value.kind != WF_VALUE_NUMBER))
      return false;
  }
  location_of(&at)->initial = float_bits(location_of(&at)->initial);
  WF_EACH_STATEMENT(write, at.sketch.program) {
    if (!wf_writes_to(write, update->location))
      continue;
    write->value.number = float_bits(write->value.number);
    if (write->expected.kind == WF_VALUE_NUMBER)
      write->expected.number = float_bits(write->expected.number);
    write->rmw = write->rmw == WF_RMW_ADD ? WF_RMW_FADD : write->rmw;
  }
  update->rmw = (wf_rmw)(WF_RMW_FADD + variant);
  return true;
}

static bool to_weak(wf_cursor at, int variant) {
  enum { WEAK, FLAGGED, BOTH };
  wf_statement *swap = wf_statement_at(&at);
  if (!wf_takes(swap->operation, WF_TAKES_WEAK) || swap->weak ||
      swap->has_success || (variant != WEAK && swap->result == WF_NO_REGISTER))
    return false;
  swap->weak = variant != FLAGGED;
  swap->success = variant == WEAK ? 0 : wf_free_register(wf_cursor_thread(&at));
  swap->has_success = variant != WEAK;
  return true;
}

static bool can_be_av(const wf_program *program, const wf_statement *access) {
  return wf_is_load_or_store(access->operation) &&
         access->ordering == WF_PLAIN && !access->available &&
         !access->is_volatile && !access->nontemporal &&
         access->pointer != WF_POINTER_BUFFER &&
         program->locations.items[access->location].space == WF_GLOBAL;
}

static void make_av(const wf_program *program, wf_statement *access) {
  access->available = true;
  access->scope =
      wf_scope_around(program, wf_users_of(program, access->location));
}

static bool to_av(wf_cursor at, int variant) {
  static const wf_scope scopes[] = {WF_WORKGROUP, WF_AGENT, WF_SYSTEM};
  wf_statement *access = wf_statement_at(&at);
  if (!can_be_av(at.sketch.program, access))
    return false;
  access->available = true;
  access->scope = scopes[variant];
  return true;
}

// The data then has to see to its own availability and visibility: as av
// accesses, or as atomics, which releases before 23 have too.
static bool to_av_none(wf_cursor at, int variant) {
  bool everywhere = variant & 1, atomic_data = variant & 2;
  const wf_statement *chosen = wf_statement_at(&at);
  if (chosen->ordering <= WF_MONOTONIC || chosen->av_none)
    return false;
  WF_EACH_STATEMENT(statement, at.sketch.program) {
    statement->av_none |= statement == chosen ||
                          (everywhere && statement->ordering > WF_MONOTONIC);
    if (!can_be_av(at.sketch.program, statement))
      continue;
    make_av(at.sketch.program, statement);
    if (atomic_data && statement->width <= 2 * WF_WORD_BYTES) {
      statement->available = false;
      statement->ordering = WF_MONOTONIC;
    }
  }
  return true;
}

const wf_rewrite wf_to_array = {WF_FEATURE_ARRAY, 3, to_array};
const wf_rewrite wf_to_narrow = {WF_FEATURE_NARROW, 2, to_narrow};
const wf_rewrite wf_to_wide = {WF_FEATURE_WIDE, 2, to_wide};
const wf_rewrite wf_to_arithmetic = {
    WF_FEATURE_ARITHMETIC, WF_RMW_XOR - WF_RMW_ADD + 1, to_arithmetic};
const wf_rewrite wf_to_rare_update = {
    WF_FEATURE_RARE_RMW, WF_RMW_FADD - WF_RMW_NAND, to_rare_update};
const wf_rewrite wf_to_float = {WF_FEATURE_FLOAT, WF_RMW_COUNT - WF_RMW_FADD,
                                to_float};
const wf_rewrite wf_to_weak = {WF_FEATURE_WEAK, 3, to_weak};
const wf_rewrite wf_to_av = {WF_FEATURE_AV, 3, to_av};
const wf_rewrite wf_to_av_none = {WF_FEATURE_AV_NONE, 4, to_av_none};
