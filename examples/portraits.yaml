# What each character does, and how they are described.
prompt: |
  Find what each character does and how each is described.

  An action is a deed that matters to the story or shows what the character is like. Leave out mere speaking, looking
  and moving about, and anything that is only planned, imagined or denied.

  A description tells of someone's looks, temperament or social position, whether it comes from the narrator or from
  another character. Leave out passing moods.
schema:
  type: object
  properties:
    character:
      type: string
      format: character
      description: Who acts or is described.
    kind:
      enum: [action, looks, temperament, position]
    summary:
      type: string
      description: A verb in its base form with its object, such as "refuse an offer", or a trait, such as "proud".
    according_to:
      type: [string, "null"]
      format: character
      description: The character who says or thinks so, or null if the narration does.
    evidence:
      type: string
      format: quote
      description: The shortest clause or sentence that shows it.
