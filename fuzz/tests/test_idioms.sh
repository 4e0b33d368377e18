#!/usr/bin/env bash
# Locks, queues and lanes are sound as they are compiled, and not once that code is edited.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22
cd corpus/language/idioms

exits 0 "$wavefence" check ./*.litmus --mcpu gfx942,gfx1030,gfx1200
exits 0 "$wavefence" check ./*.litmus --mcpu gfx1100 --llc llc-22
prints "15 sound (0 vacuous)"

# breaks TEST CAUSE EDIT
breaks() {
  EDIT=$3 exits 1 "$wavefence" check "$1.litmus" --mcpu gfx1100 --llc ../../validate/shapes/edited.sh
  prints "Cause: $2"
}
breaks polled-flag scope:load 's/ glc//'
breaks polled-flag invalidate:load /_inv/d
breaks polled-flag wrong-code:lost-load /s_cbranch/d
breaks polled-flag wrong-code:lost-load '/^.LBB1_1:/d; s/^\tbuffer_gl0_inv/&\n.LBB1_1:/'
breaks polled-flag wrong-code:loop 's/(v_cmp_eq_u32_e32 vcc_lo, )1/\12/'
breaks polled-lds-flag wrong-code:loop 's/(v_cmp_(eq|ne)_u32_e32 vcc_lo, )3/\12/'
breaks ping-pong wrong-code:lost-write '0,/global_store/{/global_store/d}'
breaks test-and-set-lock wait:store /vscnt/d
breaks lanes-maximum wrong-code:value /v_writelane/d
breaks float-sum wrong-code:value 's/v_cvt_f32_ubyte0_e32 (v[0-9]+), s[0-9]+/v_mov_b32 \1, 1.0/'
breaks narrow-message wrong-code:value s/global_store_b8/global_store_b32/
breaks wide-atomic wrong-code:value \
  's/global_store_b64 (v[0-9]+), v\[([0-9]+):([0-9]+)\], (s\[[0-9:]+\])/global_store_b32 \1, v\2, \4\n\tglobal_store_b32 \1, v\3, \4 offset:4/'
