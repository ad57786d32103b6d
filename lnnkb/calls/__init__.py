"""What a PyTorch call becomes, by the records in matrix/layers/. Text and traced modules meet here, without torch."""
