## Your corrections. llmnet never overwrites this file.
##
## Below are examples of the form, not advice; review.md says what is worth checking.
## To use one, delete the # before it and change the names. Any alias will do as a name,
## and a section such as merge may come as often as you like.
## Then run "llmnet build" on this folder.

## One person under several names.
# merge: [[Martha, Mrs. Harcourt]]

## Different people who were taken for one.
# split: [[George, Mr. Harcourt]]

## The name to show, as old name, colon, new name.
# rename: {Captain Rudd: New Name}

## Not characters.
# drop: [Martha]

## Either female, male or unknown.
# gender: {Captain Rudd: male}

## Who says "I". For ranges of chapters, write {1-3: NAME, 4-9: NAME}.
# narrator: Captain Rudd

## Single mentions, by their start in mentions.csv. null means nobody. These need the text line too.
# text: 3e5172bf6f927ded6d4ce74d91792e46fa672e747a6a56454e5e93e18391a1b1
# mentions: {1346: Mr. Harcourt, 1944: null}

## The same for places, whose setting is indoor, outdoor or unknown.
# places: {merge: [[Gull Island, Norwich]]}
# places: {rename: {Gull Island: New Name}}
# places: {setting: {Gull Island: indoor}}
# places: {drop: [Norwich]}

## The version of this file's form.
# format: 1
merge: [[Martha, Mrs. Harcourt]]
split: [[Ned Rudd, Captain Rudd]]
rename: {Kitty: Kitty Lowe}
drop: [Dr. Finch]
gender: {Miss Pell: unknown}
text: 3e5172bf6f927ded6d4ce74d91792e46fa672e747a6a56454e5e93e18391a1b1
mentions:
  517: Tom
places:
  rename: {Gull Island: The Gull}
  setting: {Norwich: outdoor}
