	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

	.text
	.globl P0
	.p2align 8
	.type P0,@function
P0:
	s_load_dwordx2 s[0:1], s[4:5], 0
	v_lshlrev_b32_e32 v0, 2, v0
	v_mov_b32_e32 v1, 1
	v_and_b32_e32 v0, 0xffc, v0
	s_waitcnt lgkmcnt(0)
	; pin s[0:1]
	global_store_dword v0, v1, s[0:1]
	ds_write_b32 v0, v1
	s_mov_b32 s0, 0
	; lds ready s0
	s_endpgm
.Lfunc_end0:
	.rodata
	.p2align 6
	.amdhsa_kernel P0
		.amdhsa_group_segment_fixed_size 256
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_accum_offset 4
		.amdhsa_tg_split 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 9
	.end_amdhsa_kernel

	.text
	.globl P1
	.p2align 8
	.type P1,@function
P1:
	s_load_dwordx2 s[0:1], s[4:5], 0
	v_lshlrev_b32_e32 v0, 2, v0
	v_and_b32_e32 v0, 0xffc, v0
	v_mov_b32_e32 v2, 1
	s_waitcnt lgkmcnt(0)
	; pin s[0:1]
	ds_read_b32 v1, v0
	s_waitcnt lgkmcnt(0)
	s_mov_b32 s2, 0
	buffer_wbl2 sc1
	s_waitcnt vmcnt(0)
	global_store_dword v0, v2, s[0:1] sc1
	; out r0 v1
	; lds ready s2
	s_endpgm
.Lfunc_end1:
	.rodata
	.p2align 6
	.amdhsa_kernel P1
		.amdhsa_group_segment_fixed_size 256
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_accum_offset 4
		.amdhsa_tg_split 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 9
	.end_amdhsa_kernel

	.text
	.globl P2
	.p2align 8
	.type P2,@function
P2:
	s_load_dwordx4 s[0:3], s[4:5], 0
	v_and_b32_e32 v0, 0x3ff, v0
	v_lshlrev_b32_e32 v0, 2, v0
	s_waitcnt lgkmcnt(0)
	; pin s[0:1]
	; pin s[2:3]
	global_load_dword v1, v0, s[0:1] sc1
	s_waitcnt vmcnt(0)
	buffer_inv sc1
	global_load_dword v2, v0, s[2:3]
	; out r0 v1
	s_waitcnt vmcnt(0)
	; out r1 v2
	s_endpgm
.Lfunc_end2:
	.rodata
	.p2align 6
	.amdhsa_kernel P2
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_accum_offset 4
		.amdhsa_tg_split 0
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 9
	.end_amdhsa_kernel
