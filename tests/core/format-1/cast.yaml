format: 1
merge:
  - [Miss Avery, Mrs. Rudd]
drop: [Providence]
gender: {Zoë: female}
text: 880a4308e8f9c3658a21d669e6bb56438c89df650ce4237f3e2cd8e4586ac493
mentions: {70: Mr. Finch}
places:
  setting: {Thornby: indoor}
