# Beside each layer's ordinary uses, releases and chips are compared on these: arguments and sizes of real networks,
# at which limits and memory begin to tell. Each row is a call and the shapes at which it is tried.
nn.Conv2d:
  - ["nn.Conv2d(3, 16, 3, stride=2, padding=1)", [1, 3, 96, 96], [1, 3, 224, 224]]
  - ["nn.Conv2d(3, 16, 7, stride=2, padding=3)", [1, 3, 64, 64]]
  - ["nn.Conv2d(1, 64, (10, 4), stride=2)", [1, 1, 49, 10]]
  - ["nn.Conv2d(16, 16, 3, padding=2, dilation=2)", [1, 16, 32, 32]]
  - ["nn.Conv2d(16, 16, 3, stride=3)", [1, 16, 32, 32]]
  - ["nn.Conv2d(16, 32, 3, padding=1, groups=4)", [1, 16, 32, 32]]
  - ["nn.Conv2d(64, 64, 3, padding=1)", [1, 64, 40, 40]]
  - ["nn.Conv2d(256, 256, 3, padding=1)", [1, 256, 8, 8]]
  - ["nn.Conv2d(128, 128, 5, padding=2, groups=128)", [1, 128, 28, 28]]
nn.Conv1d:
  - ["nn.Conv1d(64, 64, 3, padding=1)", [1, 64, 400], [1, 64, 1000]]
  - ["nn.Conv1d(64, 64, 9, padding=4)", [1, 64, 100]]
  - ["nn.Conv1d(64, 64, 15, padding=7, groups=64)", [1, 64, 100]]
  - ["nn.Conv1d(256, 256, 3, stride=2)", [1, 256, 50]]
nn.ConvTranspose2d:
  - ["nn.ConvTranspose2d(32, 16, 2, stride=2)", [1, 32, 40, 40]]
nn.Linear:
  - ["nn.Linear(256, 256)", [1, 256], [1, 100, 256]]
  - ["nn.Linear(512, 512)", [1, 512]]
  - ["nn.Linear(1024, 1000)", [1, 1024]]
  - ["nn.Linear(32, 32)", [1, 4, 16, 32]]
torch.bmm:
  - ["torch.bmm(x, y)", [4, 64, 64], [4, 128, 128]]
nn.LSTM:
  - ["nn.LSTM(128, 128, batch_first=True)", [1, 100, 128]]
nn.GRU:
  - ["nn.GRU(128, 128, batch_first=True)", [1, 100, 128]]
nn.BatchNorm2d:
  - ["nn.BatchNorm2d(32)", [1, 32, 48, 48]]
nn.LayerNorm:
  - ["nn.LayerNorm(256)", [1, 100, 256]]
nn.MaxPool2d:
  - ["nn.MaxPool2d(2)", [1, 32, 64, 64]]
  - ["nn.MaxPool2d(5, stride=1, padding=2)", [1, 32, 20, 20]]
  - ["nn.MaxPool2d(7, stride=1, padding=3)", [1, 32, 20, 20]]
nn.AvgPool2d:
  - ["nn.AvgPool2d(2)", [1, 32, 64, 64]]
nn.ReLU:
  - ["nn.ReLU()", [1, 32, 64, 64]]
nn.Sigmoid:
  - ["nn.Sigmoid()", [1, 100, 256], [1, 16, 64, 64]]
nn.Tanh:
  - ["nn.Tanh()", [1, 100, 256]]
nn.GELU:
  - ["nn.GELU()", [1, 100, 256]]
nn.GLU:
  - ["nn.GLU()", [1, 100, 256]]
nn.Softmax:
  - ["nn.Softmax(-1)", [1, 1000], [4, 64, 64], [4, 128, 128]]
nn.LogSoftmax:
  - ["nn.LogSoftmax(-1)", [1, 50, 200]]
torch.add:
  - ["torch.add(x, y)", [1, 32, 48, 48]]
torch.mul:
  - ["torch.mul(x, y)", [1, 32, 48, 48]]
torch.cat:
  - ["torch.cat([x, y], 1)", [1, 32, 40, 40]]
  - ["torch.cat([x, y], 2)", [1, 50, 64]]
F.pad:
  - ["F.pad(x, (1, 1, 1, 1), mode='constant')", [1, 16, 40, 40]]
nn.Upsample:
  - ["nn.Upsample(scale_factor=2)", [1, 32, 20, 20]]
Tensor.transpose:
  - ["x.transpose(1, 2)", [1, 100, 256], [1, 400, 256]]
Tensor.permute:
  - ["x.permute(0, 2, 3, 1)", [1, 32, 48, 48]]
