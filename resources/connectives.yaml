# Each relation joins the nodes of two neighbouring sentences when the second has one of its connectives.
# The lists are those of Lee, Pacheco and Goldwasser (2020).
relations:
  BEFORE: [then, before, until, finally, thereafter, afterward, afterwards]
  AFTER: [after, once, previously, earlier]
  SYNC: [while, meanwhile, in the meantime, simultaneously]
  REASON: [because]
  RESULT: [thus, as a result, so that, therefore, thereby, consequently, ultimately, in turn]
  CONTRAST:
    [but, in contrast, conversely, however, nevertheless, and yet, on the other hand, on the contrary,
     in fact, although, as opposed to, whereas, even though]

# These count only where they open a clause: not in "once a week", "for a while" or "after lunch".
subordinators: [before, until, after, once, while, because]
