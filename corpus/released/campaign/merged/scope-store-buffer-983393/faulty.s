	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

	.text
	.globl P0
	.p2align 8
	.type P0,@function
P0:
	s_load_dwordx4 s[4:7], s[0:1], 0
	s_waitcnt lgkmcnt(0)
	; pin s[4:7]
	v_lshlrev_b32_e32 v0, 2, v0
	v_mov_b32_e32 v2, 1
	buffer_store_dword v2, v0, s[4:7], 0 offen
	s_endpgm
.Lfunc_end0:
	.rodata
	.p2align 6
	.amdhsa_kernel P0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_accum_offset 4
		.amdhsa_tg_split 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 8
	.end_amdhsa_kernel

	.text
	.globl P1
	.p2align 8
	.type P1,@function
P1:
	s_load_dwordx2 s[2:3], s[0:1], 0
	s_waitcnt lgkmcnt(0)
	; pin s[2:3]
	v_lshlrev_b32_e32 v0, 2, v0
	global_load_dword v2, v0, s[2:3] sc1
	s_waitcnt vmcnt(0)
	; out r0 v2
	s_endpgm
.Lfunc_end1:
	.rodata
	.p2align 6
	.amdhsa_kernel P1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_accum_offset 4
		.amdhsa_tg_split 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 4
	.end_amdhsa_kernel
