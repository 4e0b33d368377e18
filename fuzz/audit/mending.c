// Some instructions have only an unused field that is not as LLVM would set it.
// Of others no more is known than that they are the vector ALU's, and how long.
#include "audit/mending.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORD_LIMIT = 4 };
#define NO_OPERATION 0xbf800000U // s_nop 0, in every family

// gfx1250. AMD's own assembler leaves these fields 0, and llvm-mc 22 sets them.
static const struct {
  uint32_t mask, match; // of the first word
  int words;
  uint32_t unused[2], value[2];
} unused_fields[] = {
    // tensor_load_to_lds and tensor_store_from_lds: an image's dim, dmask, data
    // and fifth address.
    {0xfc3f8000,
     0xd0310000,
     3,
     {0x03c00007, 0xff0000ff},
     {0x00400001, 0x7c000000}},
    // The first half of v_wmma_scale_* and v_wmma_scale16_*: a third source.
    {0xffff0000, 0xcc350000, 2, {0, 0x07fc0000}, {0, 0x04000000}},
    {0xffff0000, 0xcc3a0000, 2, {0, 0x07fc0000}, {0, 0x04000000}},
    // v_wmma_f32_32x16x128_f4: op_sel_hi.
    {0xffff0000, 0xcc880000, 2, {0x4000, 0x18000000}, {0x4000, 0x18000000}},
};

// Gives the instruction's length in words, or 0 if it changed nothing.
static int set_unused_fields(wf_family family, uint32_t *words) {
  for (int i = 0;
       wf_counter_limit(family, WF_TENSORCNT) && i < WF_COUNT(unused_fields);
       i++) {
    if ((words[0] & unused_fields[i].mask) != unused_fields[i].match)
      continue;
    bool changed = false;
    for (int w = 0; w < 2; w++) {
      changed |=
          (words[w] & unused_fields[i].unused[w]) != unused_fields[i].value[w];
      words[w] =
          (words[w] & ~unused_fields[i].unused[w]) | unused_fields[i].value[w];
    }
    return changed ? unused_fields[i].words : 0;
  }
  return 0;
}

// Whether this code for a first source means that another word follows: a
// literal, SDWA or DPP.
static bool extends(uint32_t source) {
  return source == 0xff || source == 0xf9 || source == 0xfa || source == 0xe9 ||
         source == 0xea;
}

// The length in words of a VOP1, VOPC, VOP3 or VOP3P instruction, or else 0.
// VOP2 is left out: some of its opcodes carry a constant.
static int vector_alu_length(wf_family family, const uint32_t *words) {
  enum { LITERAL = 0xff, WIDE_LITERAL = 0xfe };
  bool from_gfx10 = wf_family_has(family, WF_HAS_WAVE32);
  uint32_t source = words[0] & 0x1ff;
  if (words[0] >> 26 == 0x1f)
    return source == WIDE_LITERAL ? 0 : 1 + extends(source);
  if (!from_gfx10)
    return words[0] >> 26 == 0x34 ? 2 : 0;
  if (words[0] >> 26 != 0x35 && words[0] >> 24 != 0xcc)
    return 0;
  return 2 + (extends(words[1] & 0x1ff) || (words[1] >> 9 & 0x1ff) == LITERAL ||
              (words[1] >> 18 & 0x1ff) == LITERAL);
}

// Gives the number of words that it mended.
static int mend_at(const wf_mending *mending, int file,
                   const wf_code_section *section, uint64_t address,
                   uint32_t word) {
  uint32_t words[WORD_LIMIT] = {0};
  uint64_t into = address - section->address;
  off_t offset = (off_t)(section->offset + into);
  if (address < section->address || into >= section->size ||
      pread(file, words, sizeof words, offset) < (ssize_t)sizeof word ||
      words[0] != word)
    return 0;
  int count = set_unused_fields(mending->family, words);
  bool blank = !count;
  count = blank ? vector_alu_length(mending->family, words) : count;
  size_t size = (size_t)count * sizeof word;
  for (int i = 0; blank && i < count; i++)
    words[i] = NO_OPERATION;
  if (!count || size > section->size - into ||
      pwrite(file, words, size, offset) != (ssize_t)size)
    return 0;
  uint32_t key = (uint32_t)address;
  if (blank)
    *WF_MAP_GET(mending->arena, mending->blanked, &key, sizeof key, uint32_t) =
        word;
  return count;
}

bool wf_mend_words(const wf_mending *mending, const char *listing) {
  static const char data[] = "\t.long 0x";
  const char *at = strstr(listing, data);
  int file = at ? open(mending->path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0)
    return false;
  uint64_t first = 0; // of the last instruction that was mended
  uint64_t end = 0;
  for (; at; at = strstr(at + 1, data)) {
    char *rest = NULL;
    uint32_t word = (uint32_t)strtoul(at + strlen(data), &rest, 16);
    uint64_t address = strtoull(rest + strspn(rest, " /"), NULL, 16);
    for (int i = 0; (address < first || address >= end) &&
                    i < mending->object->sections.count;
         i++) {
      int count = mend_at(mending, file, &mending->object->sections.items[i],
                          address, word);
      first = count ? address : first;
      end = count ? address + (uint64_t)count * sizeof word : end;
    }
  }
  close(file);
  return end != 0;
}
