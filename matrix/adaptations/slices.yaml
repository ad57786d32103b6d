# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: slices
summary: Writes split, chunk and unbind as slices.
grade: exact
removes: [Linger/untracked, Split/dims, Split/sizes-input, Slice/real-start]
replaces:
  - {of: [Tensor.chunk], by: "x.chunk(chunks, dim)"}
  - {of: [torch.split], by: "x.chunk(x.shape[dim] // split_size_or_sections, dim)"}
  - {of: [Tensor.unbind]}
order: 10
function: slices
probes:
  - {id: chunk, forward: "torch.chunk(x, 2, 1)[0] + torch.chunk(x, 2, 1)[1]", input: [1, 8, 8, 8]}
