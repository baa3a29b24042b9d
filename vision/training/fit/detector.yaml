# A narrow YOLO with a single 8 px output level. The photo is scaled to suit it, so it
# needs no others. The box branch's eight numbers (4 * reg_max) hold a parallelogram: see encodings.py.
nc: 3 # face up, face down, and the area map
reg_max: 2
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64, True, 1, [3, 3], 1.0]] # 8 px cells
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, Bottleneck, [128]]
  - [-1, 1, C3k2, [64, False, 0.75]] # 16 px cells
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Bottleneck, [64, True, 1, [3, 3], 1.0]]
  - [[-1], 1, Detect, [nc]]
