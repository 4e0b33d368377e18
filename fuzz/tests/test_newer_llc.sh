#!/bin/bash
# An llc from LLVM's main branch, played by a script around llc 22; and what was
# written for such an llc, given to llc 22.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 jq
test=corpus/litmus/message-passing.litmus

# It has more processors, takes them from the triple, and knows tgsplit only as
# an attribute.
newer=$scratch/llc
cat >"$newer" <<'END'
#!/bin/bash
[[ $1 == --version ]] && exec echo "LLVM version 24.0.0git"
flags=() name=
for flag; do
  case $flag in
  -mtriple=amdgpu9.42-*) flags+=(-mtriple=amdgcn-amd-amdhsa) ;&
  -mcpu=gfx942) cpu=gfx942 ;;
  -mcpu=gfx117[012] | -mcpu=gfx1154) cpu=gfx1150 name=${flag#*=} ;;
  -mcpu=gfx12-5-generic) cpu=gfx1250 name=${flag#*=} ;;
  -mattr=*tgsplit*) echo "'+tgsplit' is not a recognized feature for this target (ignoring feature)" >&2 ;;
  *) flags+=("$flag") ;;
  esac
done
sed 's/"amdgpu-tg-split"/"target-features"="+tgsplit"/; s/amdgpu9.42-/amdgcn-/' |
  llc-22 ${cpu:+-mcpu=$cpu} "${flags[@]}" |
  sed -E "s/amdgcn-amd-amdhsa--gfx[0-9a-z]+/amdgpu-amd-amdhsa-unknown-${name:-$cpu}/; ${EDIT:-}"
END
chmod +x "$newer"

for target in gfx1154 gfx1170 gfx942 gfx942+tgsplit; do
  exits 0 "$wavefence" check $test --llc "$newer" --mcpu $target
done
EDIT=/buffer_gl0_inv/d exits 1 "$wavefence" check $test --llc "$newer" --mcpu gfx1172
exits 0 "$wavefence" lower $test --llc "$newer" --mcpu gfx942+tgsplit
prints '.amdhsa_tg_split 1'
exits 0 "$wavefence" lower $test --llc "$newer" --mcpu gfx12-5-generic
cp "$scratch/out" "$scratch/generic.s"
exits 0 "$wavefence" audit "$scratch/generic.s"
exits 0 "$wavefence" check $test --mcpu gfx11-7-generic,gfx1250-strict

exits 2 "$wavefence" check $test --mcpu gfx1310
complains 'has not documented its memory model'
exits 2 "$wavefence" check $test --llc llc-22 --mcpu gfx1170
cat "$scratch/err" >>"$scratch/out"
prints 'has no gfx1170; that needs LLVM 23 or later'

# kernel FILE FIRST-LINE ATTRIBUTES
kernel() {
  cat >"$scratch/$1" <<END
$2
define amdgpu_kernel void @k(ptr addrspace(1) %flag, ptr addrspace(1) %data) unnamed_addr $3 {
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("workgroup") acquire, align 4
  store volatile i32 %seen, ptr addrspace(1) %data
  %value = load volatile i32, ptr addrspace(1) %data
  %next = getelementptr i32, ptr addrspace(1) %data, i32 %value
  %plain = load i32, ptr addrspace(1) %next
  store i32 %plain, ptr addrspace(1) %flag
  ret void
}
END
}
kernel run.ll '; RUN: llc -mtriple=amdgpu9.42-amd-amdhsa < %s' ''
kernel triple.ll 'target triple = "amdgpu9.42-amd-amdhsa"' ''
kernel split.ll '; RUN: llc -mtriple=amdgpu9.42-amd-amdhsa < %s' '"amdgpu-tg-split"'
kernel feature.ll '; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -mattr=+tgsplit < %s' ''
for llc in llc-22 "$newer"; do
  for file in run triple split feature; do
    exits 0 "$wavefence" validate "$scratch/$file.ll" --llc "$llc" --json
    json_holds '.sound == 1'
  done
done
# Only under tgsplit does a workgroup's acquire need its invalidate.
export EDIT=/buffer_inv/d
exits 0 "$wavefence" validate "$scratch/run.ll" --llc "$newer"
exits 1 "$wavefence" validate "$scratch/split.ll" --llc "$newer"
exits 1 "$wavefence" validate "$scratch/feature.ll" --llc "$newer"

cat >"$scratch/mark.ll" <<'END'
define amdgpu_kernel void @k() {
  call void @llvm.amdgcn.asyncmark()
  ret void
}
END
for declaration in '' 'declare void @llvm.amdgcn.asyncmark()'; do
  echo "$declaration" >>"$scratch/mark.ll"
  for command in validate audit; do
    exits 2 "$wavefence" $command "$scratch/mark.ll" --llc llc-22 --mcpu gfx950
    cat "$scratch/err" >>"$scratch/out"
    prints 'has no llvm.amdgcn.asyncmark; that needs LLVM 23 or later'
  done
done
