// The phrases of IR that functions are made of: PHRASE(group, mnemonics, text).
// A family gets a phrase if it has one of the mnemonics; "" is any family.
// phrases.c adds those that follow from the name of an image instruction.
//
//   {a|b}     one phrase for each; #1 and #2 repeat the first two choices
//   `a|b`     an attribute, drawn at each use
//   T = ...   the result's type, which $type repeats
//   a; b      two instructions; $last is the result of the one before
//   [T] [=T]  a value, with its type or without; [s] is a uniform i32
//   @name(..) a call of llvm.amdgcn.name; ~ is the type that overloads it
//   $word     a pointer, a descriptor or a run of attributes: see operands.c

// clang-format off
#define WORDS "i32|float|i64|<2 x float>|<3 x i32>|<4 x float>|<8 x i32>"
#define PARTS "i8|i16|half|<2 x half>"
#define UPDATES "add|sub|and|or|xor|min|max|umin|umax|xchg"
#define NEWER_UPDATES "uinc_wrap|udec_wrap|usub_cond|usub_sat"
#define BUFFER_UPDATES "add|sub|and|or|xor|smin|smax|umin|umax|inc|dec|swap"
#define PLACE "[i32], i32 `0|16`"
#define CACHE "i32 `0|0|1|2`"

#define ACCESSES(group, mnemonics, pointer) \
  PHRASE(group, mnemonics, "{" WORDS "} = load $volatile$type, " pointer "$notes") \
  PHRASE(group, mnemonics, "{" PARTS "} = load $volatile$type, " pointer "$notes") \
  PHRASE(group, mnemonics, "i16 = load i16, " pointer "$notes; <2 x i16> = insertelement [<2 x i16>], i16 $last, i32 {0|1}") \
  PHRASE(group, mnemonics, "store $volatile[{" WORDS "|" PARTS "}], " pointer "$notes")
ACCESSES(GLOBAL, "", "$global")
ACCESSES(FLAT, "flat_load_dword", "$flat")
ACCESSES(LDS, "", "$local")
ACCESSES(SCRATCH, "", "$scratch")
#undef ACCESSES

PHRASE(GLOBAL, "global_load_tr_b64", "<2 x i32> = @global.load.tr.b64.~($global)")
PHRASE(GLOBAL, "global_load_monitor_b32", "i32 = @global.load.monitor.b32.~($global, i32 0)")
PHRASE(GLOBAL, "cluster_load_b32", "i32 = @cluster.load.b32.~($global, i32 0, [s])")
PHRASE(GLOBAL, "global_prefetch_b8", "@global.prefetch($global, i32 0)")
PHRASE(FLAT, "flat_prefetch_b8", "@flat.prefetch($flat, i32 0)")

PHRASE(SCALAR, "", "{" WORDS "|<16 x i32>|i8|i16} = load $type, $constant$notes")
PHRASE(SCALAR, "", "{i32|<2 x i32>|<4 x i32>|<8 x i32>} = @s.buffer.load.~($buffer, [s], i32 0)")
PHRASE(SCALAR, "s_buffer_load_u8", "{i8|i16} = @s.buffer.load.~($buffer, [s], i32 0)")
PHRASE(SCALAR, "s_#1", "i64 = @s.{memtime|memrealtime}()")
PHRASE(SCALAR, "", "i64 = @@readcyclecounter()")
PHRASE(SCALAR, "s_dcache_#1", "@s.dcache.{inv|wb}()")
PHRASE(SCALAR, "s_prefetch_data", "@s.prefetch.data.p4($constant, [s])")
PHRASE(SCALAR, "s_buffer_prefetch_data", "@s.buffer.prefetch.data($resource, i32 0, [s])")

PHRASE(BUFFER, "", "{i32|<2 x float>|<4 x i32>|i8|i16} = @raw.buffer.load.~($buffer, " PLACE ", " CACHE ")")
PHRASE(BUFFER, "", "{float|<4 x float>} = @struct.buffer.load.~($buffer, [i32], " PLACE ", " CACHE ")")
PHRASE(BUFFER, "", "{i32|<2 x i32>|half} = @raw.ptr.buffer.load.~($resource, " PLACE ", " CACHE ")")
PHRASE(BUFFER, "", "@raw.buffer.store.~([{i32|<2 x float>|<4 x i32>|i8|i16}], $buffer, " PLACE ", " CACHE ")")
PHRASE(BUFFER, "buffer_load_format_x", "{float|<2 x float>|<4 x float>} = @raw.buffer.load.format.~($buffer, " PLACE ", " CACHE ")")
PHRASE(BUFFER, "buffer_load_format_d16_x", "{half|<2 x half>} = @raw.buffer.load.format.~($buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "buffer_store_format_x", "@raw.buffer.store.format.~([{float|<4 x float>}], $buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "tbuffer_load_format_x", "{float|<4 x float>} = @raw.tbuffer.load.~($buffer, " PLACE ", i32 22, i32 0)")
PHRASE(BUFFER, "tbuffer_store_format_x", "@raw.tbuffer.store.~([{float|<2 x float>}], $buffer, " PLACE ", i32 22, i32 0)")
PHRASE(BUFFER, "", "{i32|i64} = @raw.buffer.atomic.{" BUFFER_UPDATES "}.~([$type], $buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "", "i32 = @raw.buffer.atomic.cmpswap.~([i32], [i32], $buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "buffer_atomic_#1", "float = @raw.buffer.atomic.{fmin|fmax}.~([float], $buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "buffer_atomic_add_f64 buffer_atomic_add_u32", "float = @raw.buffer.atomic.fadd.~([float], $buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "buffer_atomic_cond_sub_u32", "i32 = @raw.buffer.atomic.{cond.sub|sub.clamp}.u32.~([i32], $buffer, " PLACE ", i32 0)")
PHRASE(BUFFER, "buffer_wbinvl1", "@buffer.wbinvl1()")

PHRASE(IMAGE, "image_load", "{float|<2 x float>|<4 x float>} = @image.load.2d.~.i32($mask, [i32], [i32], $image, i32 0, " CACHE ")")
PHRASE(IMAGE, "image_load", "{ float, i32 } = @image.load.1d.sl_f32i32s.i32(i32 1, [i32], $image, i32 1, i32 0)")
PHRASE(IMAGE, "image_load_mip", "{float|<4 x float>} = @image.load.mip.2d.~.i32($mask, [i32], [i32], [i32], $image, i32 0, i32 0)")
PHRASE(IMAGE, "image_store", "@image.store.2d.~.i32([{float|<4 x float>}], $mask, [i32], [i32], $image, i32 0, " CACHE ")")
PHRASE(IMAGE, "image_get_resinfo", "{float|<4 x float>} = @image.getresinfo.2d.~.i32($mask, [i32], $image, i32 0, i32 0)")
PHRASE(IMAGE, "image_atomic_cmpswap", "i32 = @image.atomic.cmpswap.1d.~.i32([i32], [i32], [i32], $image, i32 0, i32 0)")
PHRASE(IMAGE, "image_atomic_#1", "i32 = @image.atomic.{" BUFFER_UPDATES "}.1d.~.i32([i32], [i32], $image, i32 0, i32 0)")
PHRASE(SAMPLE, "image_get_lod", "<2 x float> = @image.getlod.2d.~.f32($mask, [float], [float], $image, $sampler, i1 false, i32 0, i32 0)")
PHRASE(SAMPLE, "image_sample_cd_g16", "float = @image.msaa.load.x.2dmsaa.~.i32(i32 1, [i32], [i32], [i32], $image, i32 0, i32 0)")
PHRASE(SAMPLE, "image_msaa_load", "<4 x float> = @image.msaa.load.2dmsaa.~.i32(i32 `1|2`, [i32], [i32], [i32], $image, i32 0, i32 0)")
PHRASE(RAY, "image_bvh_intersect_ray", "<4 x i32> = @image.bvh.intersect.ray.{i32|i64}.v3f32([#1], [float], [<3 x float>], [<3 x float>], [<3 x float>], $buffer)")
PHRASE(RAY, "image_bvh8_intersect_ray", "{ <10 x i32>, <3 x float>, <3 x float> } = @image.bvh8.intersect.ray([i64], [float], i8 0, [<3 x float>], [<3 x float>], [i32], $buffer)")
PHRASE(RAY, "image_bvh_dual_intersect_ray", "{ <10 x i32>, <3 x float>, <3 x float> } = @image.bvh.dual.intersect.ray([i64], [float], i8 0, [<3 x float>], [<3 x float>], [<2 x i32>], $buffer)")
PHRASE(RAY, "ds_bvh_stack_rtn_b32", "{ i32, i32 } = @ds.bvh.stack.rtn([i32], [i32], [<4 x i32>], i32 0)")

#define ATOMICS(group, mnemonics, pointer) \
  PHRASE(group, mnemonics, "{i32|i64} = atomicrmw {" UPDATES "} " pointer ", [$type] $relaxed") \
  PHRASE(group, mnemonics, "i32 = atomicrmw {" NEWER_UPDATES "} " pointer ", [i32] $relaxed") \
  PHRASE(group, mnemonics, "float = atomicrmw {fadd|fmin|fmax} " pointer ", [float] $relaxed") \
  PHRASE(group, mnemonics, "{ i32, i1 } = cmpxchg " pointer ", [i32], [i32] $scope monotonic monotonic") \
  PHRASE(group, mnemonics, "i32 = load atomic i32, " pointer " $relaxed") \
  PHRASE(group, mnemonics, "store atomic [i32], " pointer " $relaxed")
ATOMICS(ATOMIC, "", "$global")
ATOMICS(FLAT_ATOMIC, "flat_load_dword", "$flat")
ATOMICS(LDS_ATOMIC, "", "$local")
#undef ATOMICS

PHRASE(ORDERING, "", "fence $scope `acquire|release|acq_rel|seq_cst`")
PHRASE(ORDERING, "", "i32 = load atomic i32, $global $scope `acquire|seq_cst`, align 4")
PHRASE(ORDERING, "", "store atomic [i32], $global $scope `release|seq_cst`, align 4")
PHRASE(ORDERING, "", "i32 = atomicrmw {add|xchg} $global, [i32] $scope `acquire|release|acq_rel`")
PHRASE(BARRIER, "", "@s.barrier()")
PHRASE(BARRIER, "", "fence syncscope(\"workgroup\") release; @s.barrier(); fence syncscope(\"workgroup\") acquire")
PHRASE(BARRIER, "s_barrier_signal", "@s.barrier.signal(i32 -1)$later@s.barrier.wait(i16 -1)")
PHRASE(BARRIER, "s_barrier_signal_isfirst", "i1 = @s.barrier.signal.isfirst(i32 -1)$later@s.barrier.wait(i16 -1)")
PHRASE(BARRIER, "s_get_barrier_state", "i32 = @s.get.barrier.state(i32 -1)")
PHRASE(BARRIER, "s_barrier_init", "@s.barrier.{init($array, i32 2)|join($array)|leave(i16 0)}")

PHRASE(LDS, "", "{i32|i64} = load $type, $local$notes; $type = load $type, $nearby$notes")
PHRASE(LDS, "", "store [{i32|i64}], $local$notes; store [#1], $nearby$notes")
PHRASE(LDS, "ds_read_b64_tr_b8", "<2 x i32> = @ds.read.tr8.b64.~($local)")
PHRASE(LDS, "ds_load_tr8_b64", "<2 x i32> = @ds.load.tr8.b64.~($local)")
PHRASE(LDS_ATOMIC, "ds_append", "i32 = @ds.{append|consume}.p3($array, i1 false)")
PHRASE(LDS_ATOMIC, "ds_atomic_barrier_arrive_rtn_b64", "i64 = @ds.atomic.barrier.arrive.rtn.b64($array, [i64])")
PHRASE(LANES, "ds_permute_b32", "i32 = @ds.{permute|bpermute}([i32], [i32])")
PHRASE(LANES, "", "i32 = @ds.swizzle([i32], i32 31)")
PHRASE(LANES, "", "i32 = @readlane([i32], [s])")
PHRASE(LANES, "", "i32 = @writelane([s], i32 3, [i32])")
PHRASE(LANES, "", "i32 = @mbcnt.{lo|hi}([i32], [i32])")
PHRASE(LANES, "ds_permute_b32", "i32 = @update.dpp.i32([i32], [i32], i32 1, i32 15, i32 `15|3`, i1 false)")
PHRASE(LANES, "v_permlane16_swap_b32", "{ i32, i32 } = @permlane16.swap([i32], [i32], i1 false, i1 false)")

PHRASE(GDS, "ds_ordered_count", "i32 = atomicrmw {add|xchg} $region, [i32] syncscope(\"wavefront\") monotonic")
PHRASE(GDS, "ds_ordered_count", "@ds.gws.{init|sema.br}([i32], [s])")
PHRASE(GDS, "ds_add_gs_reg_rtn", "i32 = @ds.{add|sub}.gs.reg.rtn.~([i32], i32 16)")

PHRASE(DMA, "", "@global.load.lds($global, $array, i32 {4|4|2|1}, i32 0, i32 0)$aliasing")
PHRASE(DMA, "", "@raw.buffer.load.lds($buffer, $array, i32 {4|4|2}, [i32], i32 0, i32 0, i32 0)$aliasing")
PHRASE(DMA, "", "@raw.ptr.buffer.load.lds($resource, $array, i32 4, [i32], i32 0, i32 0, i32 0)$aliasing")
PHRASE(COPY, "global_load_async_to_lds_b32", "@global.load.async.to.lds.{b8|b32|b128}($global, $local, i32 0, i32 0)$later@s.wait.asynccnt(i16 `0|1`)")
PHRASE(COPY, "cluster_load_async_to_lds_b32", "@cluster.load.async.to.lds.{b8|b32}($global, $local, i32 0, i32 0, [s])")
PHRASE(COPY, "global_store_async_from_lds_b32", "@global.store.async.from.lds.{b32|b64}($global, $local, i32 0, i32 0)")
PHRASE(COPY, "ds_atomic_async_barrier_arrive_b64", "@ds.atomic.async.barrier.arrive.b64($array)")
PHRASE(COPY, "tensor_load_to_lds", "@tensor.{load.to|store.from}.lds.d2($buffer, $image, i32 0)$later@s.wait.tensorcnt(i16 0)")

PHRASE(GRAPHICS, "exp", "@exp.f32(i32 {0|1|8|12}, i32 15, [float], [float], [float], [float], i1 false, i1 false)")
PHRASE(GRAPHICS, "v_interp_p1_f32", "@exp.f32(i32 32, i32 15, [float], [float], [float], [float], i1 false, i1 false)")
PHRASE(GRAPHICS, "v_interp_p1_f32", "float = @interp.p1([float], i32 0, i32 0, [s]); float = @interp.p2(float $last, [float], i32 0, i32 0, [s])")
PHRASE(GRAPHICS, "lds_param_load", "float = @lds.param.load(i32 `0|1`, i32 `0|1`, [s])")
PHRASE(GRAPHICS, "lds_direct_load", "float = @lds.direct.load.f32([s])")
PHRASE(GRAPHICS, "lds_param_load", "float = @lds.param.load(i32 0, i32 2, [s]); float = @interp.inreg.{p10|p2}(float $last, [float], [float])")
PHRASE(GRAPHICS, "exp", "@kill([i1])")

PHRASE(MESSAGE, "", "@s.{sendmsg|sendmsghalt}(i32 1, [s])")
PHRASE(MESSAGE, "s_sendmsg_rtn_b32", "{i32|i64} = @s.sendmsg.rtn.~(i32 131)")
PHRASE(MESSAGE, "", "i32 = @s.getreg(i32 6145)")
PHRASE(MESSAGE, "", "@s.setreg(i32 6145, [s])")
PHRASE(MESSAGE, "", "@s.ttracedata([s])")
PHRASE(MESSAGE, "", "@s.{sleep|incperflevel}(i32 1)")
PHRASE(MESSAGE, "", "@@debugtrap()")

PHRASE(MATRIX, "v_mfma_f32_4x4x1f32", "<4 x float> = @mfma.f32.{4x4x1f32|16x16x4f32}([float], [float], [<4 x float>], i32 0, i32 0, i32 0)")
PHRASE(MATRIX, "v_mfma_f32_16x16x1f32", "<16 x float> = @mfma.f32.16x16x1f32([float], [float], [<16 x float>], i32 0, i32 0, i32 0)")
PHRASE(MATRIX, "lds_param_load", "<8 x float> = @wmma.f32.16x16x16.f16.~.{v16f16([<16 x half>], [<16 x half>]|v8f16([<8 x half>], [<8 x half>]}, [<8 x float>])")
PHRASE(MATRIX, "v_wmma_scale_f32_16x16x128_f8f6f4", "<8 x float> = @wmma.scale.f32.16x16x128.f8f6f4.~.v16i32.v16i32(i32 0, [<16 x i32>], i32 0, [<16 x i32>], i16 0, [<8 x float>], i32 0, i32 0, [i32], i32 0, i32 0, [i32], i1 false, i1 false)")
PHRASE(MATRIX, "v_wmma_f32_16x16x32_f16", "<8 x float> = @wmma.f32.16x16x32.f16.~.v16f16(i1 false, [<16 x half>], i1 false, [<16 x half>], i16 0, [<8 x float>], i1 false, i1 false)")
PHRASE(MATRIX, "v_dot2_f32_f16", "float = @fdot2([<2 x half>], [<2 x half>], [float], i1 false)")

PHRASE(ALU, "", "{i32|i32|i64|i16} = {add|sub|mul|and|or|xor|shl|lshr|ashr} [$type], [=$type]")
PHRASE(ALU, "", "{float|double|<2 x half>} = {fadd|fsub|fmul} [$type], [=$type]")
PHRASE(ALU, "", "half = {fadd|fsub|fmul} [half], [=half]")
PHRASE(ALU, "", "{i32|float|half} = select [i1], [$type], [$type]")
PHRASE(ALU, "", "i1 = icmp {eq|ne|ult|sle|ugt|sge} [i32], [=i32]")
PHRASE(ALU, "", "i1 = fcmp {olt|ord|uno} [float], [=float]")
PHRASE(ALU, "", "i32 = @@{smin|smax|umin|umax}.i32([i32], [i32])")
PHRASE(ALU, "", "float = @@{minnum|maxnum|minimum|maximum}.f32([float], [float])")
PHRASE(ALU, "", "float = @{rcp|rsq|sin}.f32([float])")
PHRASE(ALU, "", "float = {fdiv [float], [=float]|uitofp [i32] to float}")
PHRASE(ALU, "", "i64 = zext [s] to i64; i64 = sub i64 4294967296, $last")
PHRASE(ALU, "", "i32 = extractelement [<8 x i32>], [s]")
PHRASE(ALU, "", "i32 = extractelement [<16 x i32>], [s]")
PHRASE(SCALAR, "", "<16 x i32> = load $type, $constant$notes; i32 = extractelement <16 x i32> $last, [s]")
PHRASE(SCALAR, "", "<16 x i32> = load $type, $constant$notes; <16 x i32> = insertelement $type $last, [s], [s]")

PHRASE(ASSEMBLY, "", "i32 = call i32 asm {|sideeffect }\"v_mov_b32 $0, $1\", \"=v,v\"([i32])")
PHRASE(ASSEMBLY, "", "i32 = call i32 asm sideeffect \"{v_mov_b32 $0, 1\", \"=v|s_mov_b32 $0, 1\", \"=s}\"()")
PHRASE(ASSEMBLY, "", "call void asm sideeffect \"v_nop\", \"v\"([{i32|<2 x float>}])")
PHRASE(ASSEMBLY, "", "call void asm sideeffect \"v_mov_b32 v{0|1|2}, 0\", \"~{v#1}\"()")
PHRASE(SPILL, "", "call void asm sideeffect \"\", \"$vectors\"()")
PHRASE(SPILL, "", "call void asm sideeffect \"\", \"$scalars\"()")

PHRASE(CALL, "", "{i32|<2 x float>} = call $convention$type $callee([i32])")
PHRASE(CALL, "", "call $convention$type $callee([{i32|<4 x float>}])")

PHRASE(WAIT, "", "@sched.barrier(i32 0)")
PHRASE(WAIT, "s_barrier", "@s.waitcnt(i32 `0|1|3952|3953|49279|49535`)")
PHRASE(WAIT, "s_wait_#1", "@s.wait.{loadcnt|storecnt|dscnt|kmcnt|samplecnt}(i16 `0|1|2`)")
// clang-format on

#undef PHRASE
