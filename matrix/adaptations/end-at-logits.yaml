# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: end-at-logits
summary: Leaves a final log_softmax to the host. Train with cross_entropy in place of nll_loss.
grade: substitution
removes: [LogSoftmax/unlisted]
replaces:
  - {of: [nn.LogSoftmax]}
order: 40
function: end_at_logits
probes:
  - {id: final, forward: "F.log_softmax(x, 1)", input: [1, 16], around: before}
