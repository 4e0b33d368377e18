// Completes a row's meaning with what a row leaves to each of its mnemonics:
// the type at the end of the name, and the encoding after it.
#include "opcodes/meaning.h"

#include "opcodes/classes.h"

#include <stdlib.h>
#include <string.h>

// DPP and SDWA move data between lanes and bytes, and a format converts it.
static bool is_plain_encoding(const wf_opcode *opcode) {
  const char *suffix = opcode->name + strlen(opcode->stem);
  return !*suffix || strcmp(suffix, "_e32") == 0 || strcmp(suffix, "_e64") == 0;
}

// "_i16", "_b64". A name with no type is of a word.
static wf_type type_in_name(const char *stem) {
  const char *last = strrchr(stem, '_');
  long width = last && last[1] ? strtol(last + 2, NULL, 10) : 0;
  if (width != 16 && width != 32 && width != 64)
    return WF_U32;
  return (wf_type){(uint8_t)width, last[1] == 'i'};
}

static bool extends_sign(const char *stem) {
  return strstr(stem, "_sbyte") || strstr(stem, "_sshort") ||
         strstr(stem, "_i8") || strstr(stem, "_i16");
}

wf_meaning wf_meaning_of(const wf_opcode *opcode) {
  wf_meaning meaning = wf_class_of(opcode)->meaning;
  if (meaning.shape == WF_SHAPE_UNKNOWN || !is_plain_encoding(opcode) ||
      strstr(opcode->stem, "_format"))
    return (wf_meaning){.type = WF_U32};
  if (meaning.shape == WF_SHAPE_LOAD && extends_sign(opcode->stem))
    meaning.traits |= WF_TRAIT_EXTENDS_SIGN;
  if (!meaning.type.width)
    meaning.type = type_in_name(opcode->stem);
  return meaning;
}
