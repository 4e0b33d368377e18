// The functions of LLVM's C API that the reader calls. Private to this room.
#ifndef WF_IR_API_H
#define WF_IR_API_H

#include "ir/library.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

// clang-format off
#define WF_LLVM_FUNCTIONS(F)                                                   \
  F(ParseCommandLineOptions) F(ContextCreate) F(ContextDispose)                \
  F(ContextSetDiagnosticHandler) F(CreateMemoryBufferWithMemoryRange)          \
  F(DisposeMemoryBuffer) F(ParseIRInContext2) F(DisposeMessage)                \
  F(CreateTargetData) F(DisposeTargetData) F(ABISizeOfType) F(StoreSizeOfType) \
  F(OffsetOfElement) F(TypeOf) F(GetTypeKind) F(TypeIsSized) F(GetElementType) \
  F(StructGetTypeAtIndex) F(GetPointerAddressSpace) F(GetIntTypeWidth)         \
  F(GetFirstFunction) F(GetNextFunction) F(IsDeclaration) F(GetValueName2)     \
  F(GetFunctionCallConv) F(CountParams) F(GetParam) F(GetEntryBasicBlock)      \
  F(GetFirstInstruction) F(GetNextInstruction) F(GetBasicBlockTerminator)      \
  F(GetNumSuccessors) F(GetSuccessor) F(GetInstructionOpcode) F(GetConstOpcode)\
  F(GetValueKind) F(GetNumOperands) F(GetOperand) F(CountIncoming)             \
  F(GetIncomingValue) F(GetIncomingBlock) F(GetGEPSourceElementType)           \
  F(ConstIntGetSExtValue) F(IsGlobalConstant) F(GetIsDisjoint) F(IsNull)       \
  F(GetCalledValue) F(GetNumArgOperands) F(GetOrdering) F(GetVolatile)         \
  F(GetCmpXchgSuccessOrdering) F(GetCmpXchgFailureOrdering)                    \
  F(GetAtomicRMWBinOp) F(GetAtomicSyncScopeID) F(GetSyncScopeID)               \
  F(GetEnumAttributeKindForName) F(GetEnumAttributeAtIndex)                    \
  F(GetCallSiteEnumAttribute) F(GetEnumAttributeValue)                         \
  F(GetStringAttributeAtIndex) F(GetStringAttributeValue)                      \
  F(GetMDKindIDInContext) F(GetMetadata) F(GetMDNodeNumOperands)               \
  F(GetMDNodeOperands) F(GetMDString) F(IsAMDNode) F(ValueAsMetadata)          \
  F(GetNamedMetadataNumOperands) F(GetNamedMetadataOperands)                   \
  F(InstructionGetDebugLoc) F(DILocationGetLine) F(DILocationGetColumn)        \
  F(DILocationGetScope) F(DILocationGetInlinedAt) F(DIScopeGetFile)            \
  F(DIFileGetFilename) F(GetMetadataKind) F(GetLinkage) F(GetFirstUse)         \
  F(GetNextUse) F(GetUser) F(GetInstructionParent) F(GetGlobalParent)          \
  F(GetNamedFunction) F(VerifyModule) F(IsConstant)
// clang-format on

struct wf_llvm {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define WF_MEMBER(name) __typeof__(LLVM##name) *name;
  WF_LLVM_FUNCTIONS(WF_MEMBER)
#undef WF_MEMBER
};

#endif
