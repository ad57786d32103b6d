# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: lstm-instead
summary: Use an LSTM in place of a plain recurrent layer.
grade: substitution
replaces:
  - {of: [nn.RNN], by: "nn.LSTM(input_size, hidden_size, batch_first=batch_first)"}
