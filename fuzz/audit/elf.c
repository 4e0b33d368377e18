// Reads the header and the symbols of an AMDGPU code object (AMDGPUUsage, "ELF
// Code Object" and "Kernel Descriptor").
#include "audit/elf.h"

#include "base/text.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

// STT_AMDGPU_HSA_KERNEL: a kernel of code object version 2.
enum { OLD_KERNEL_SYMBOL = 10 };

typedef struct descriptor {
  uint32_t lds_bytes;
  uint8_t others[40];
  uint32_t resources3, resources1, resources2;
  uint16_t properties;
} descriptor;

typedef struct elf {
  wf_arena *arena;
  wf_extent extent;
  const Elf64_Shdr *sections;
  unsigned section_count;
  wf_code_object *object;
} elf;

static bool read_header(wf_extent file, uint64_t offset, Elf64_Ehdr *header) {
  return wf_read_extent(file, offset, header, sizeof *header) &&
         memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
         header->e_ident[EI_CLASS] == ELFCLASS64 &&
         header->e_ident[EI_DATA] == ELFDATA2LSB;
}

bool wf_is_code_object(wf_extent file, uint64_t offset) {
  Elf64_Ehdr header;
  return read_header(file, offset, &header) && header.e_machine == EM_AMDGPU;
}

bool wf_elf_is_whole(wf_extent file) {
  Elf64_Ehdr header;
  return !read_header(file, 0, &header) ||
         wf_extent_holds(file, header.e_shoff,
                         header.e_shnum * sizeof(Elf64_Shdr));
}

static void add_kernel(elf *file, const Elf64_Sym *symbol, const char *name) {
  const Elf64_Shdr *section = &file->sections[symbol->st_shndx];
  descriptor fields;
  if (!wf_read_extent(file->extent,
                      section->sh_offset + symbol->st_value - section->sh_addr,
                      &fields, sizeof fields))
    return;
  file->object->tgsplit |= fields.resources3 >> 16 & 1;
  *WF_PUSH(file->arena, &file->object->functions) = (wf_function){
      .name = wf_copy_text(file->arena, name, strlen(name) - strlen(".kd")),
      .is_kernel = true,
      .wave32 = fields.properties >> 10 & 1,
      .has_workitem_y = (fields.resources2 >> 11 & 3) != 0,
      .user_sgprs = fields.properties & 0x7fU,
      .lds_bytes = (int)fields.lds_bytes};
}

static bool read_symbols(elf *file, const Elf64_Shdr *table) {
  if (table->sh_link >= file->section_count)
    return false;
  const Elf64_Shdr *strings = &file->sections[table->sh_link];
  const char *names = wf_load_extent(file->arena, file->extent,
                                     strings->sh_offset, strings->sh_size);
  const Elf64_Sym *symbols = (const void *)wf_load_extent(
      file->arena, file->extent, table->sh_offset, table->sh_size);
  if (!names || !symbols)
    return false;
  for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
    const Elf64_Sym *symbol = &symbols[i];
    if (symbol->st_name >= strings->sh_size || symbol->st_shndx == SHN_UNDEF ||
        symbol->st_shndx >= file->section_count)
      continue;
    const char *name = names + symbol->st_name;
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    if (type == STT_FUNC || type == OLD_KERNEL_SYMBOL) {
      *WF_PUSH(file->arena, &file->object->functions) =
          (wf_function){.name = name};
      *WF_PUSH(file->arena, &file->object->addresses) = symbol->st_value;
    } else if (type == STT_OBJECT && wf_ends_with(name, ".kd")) {
      add_kernel(file, symbol, name);
    }
  }
  return true;
}

static int compare_addresses(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a;
  uint64_t y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

bool wf_read_code_object(wf_arena *arena, wf_extent file, uint64_t offset,
                         wf_code_object *object) {
  Elf64_Ehdr header;
  if (!read_header(file, offset, &header) || !header.e_shnum)
    return false;
  wf_extent rest = {file.file, file.start + offset, file.size - offset};
  *object = (wf_code_object){.extent = rest,
                             .machine = header.e_flags & 0xff,
                             .linked = header.e_type != ET_REL};
  uint64_t table_size = header.e_shnum * sizeof(Elf64_Shdr);
  elf reading = {
      arena, rest,
      (const void *)wf_load_extent(arena, rest, header.e_shoff, table_size),
      header.e_shnum, object};
  if (!reading.sections)
    return false;
  object->extent.size = header.e_shoff + table_size;
  const Elf64_Shdr *table = NULL;
  for (unsigned i = 0; i < reading.section_count; i++) {
    const Elf64_Shdr *section = &reading.sections[i];
    if (section->sh_type == SHT_NOBITS)
      continue;
    if (!wf_extent_holds(rest, section->sh_offset, section->sh_size))
      return false;
    if (section->sh_offset + section->sh_size > object->extent.size)
      object->extent.size = section->sh_offset + section->sh_size;
    if (section->sh_type == SHT_SYMTAB ||
        (section->sh_type == SHT_DYNSYM && !table))
      table = section;
  }
  if (table && !read_symbols(&reading, table))
    return false;
  if (object->addresses.count)
    qsort(object->addresses.items, (size_t)object->addresses.count,
          sizeof(uint64_t), compare_addresses);
  return true;
}
