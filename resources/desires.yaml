# Words that state a desire, by lemma, each with the complements in which it does:
#   to       an infinitive: "wanted to go", "more than I wanted to"
#   someone  an infinitive with somebody between: "begged him to stay"
#   that     a clause: "hoped that she would come"
#   object   a direct object: "wanted a dog"
#   passive  the passive's subject is what is wanted: "a taxi was ordered"
# and any other word is a preposition: "longed for rain".
verbs:
  # The patterns of DesireDB (Rahimtoroghi et al., 2017).
  want: [to, object, someone]
  need: [to, object, someone]
  order: [someone, that, object, passive]
  arrange: [to, that, for]
  decide: [to]
  hope: [to, that, for]
  wish: [to, that, for, someone]
  schedule: [to, object, passive]
  ask: [for, to, someone]
  require: [that, someone]
  request: [to, that, for, object, passive, someone]
  demand: [to, that, object]
  ache: [to, for]
  aim: [to]
  desire: [to, that, object, someone]
  # Other verbs of its FrameNet frames (Desiring, Needing, Purpose, Request), and their like.
  long: [to, for]
  yearn: [to, for]
  crave: [to, for, object]
  covet: [object]
  hunger: [for]
  thirst: [for]
  pine: [for]
  itch: [to]
  aspire: [to]
  intend: [to, someone]
  plan: [to, "on"]
  mean: [to, someone]
  resolve: [to]
  determine: [to]
  vow: [to]
  dream: [of]
  pray: [to, that, for]
  beg: [to, for, someone]
  plead: [for]
  entreat: [someone]
  implore: [someone]
  urge: [someone]

nouns:
  wish: [to, that, of, for]
  desire: [to, that, of, for]
  hope: [to, that, of]
  longing: [to, for]
  yearning: [to, for]
  craving: [to, for]
  urge: [to]
  ambition: [to, of]
  intention: [to, of]
  resolution: [to, of]
  determination: [to]
  eagerness: [to, for]
  goal: [to, of]
  aim: [to]
  dream: [to]
  plan: [to]

adjectives:
  anxious: [to, that]
  eager: [to, for]
  keen: [to]
  desperate: [to, for]
  impatient: [to, for]
  determined: [to]
  resolved: [to]
  desirous: [to, of]
  bent: ["on"]
  intent: ["on"]
  dying: [to]

# The last word is the verb. Adverbs and a question's subject may come between the words.
phrases:
  could not wait: [to, for]
  can not wait: [to, for]
  could hardly wait: [to, for]
  can hardly wait: [to, for]
  would like: [to, object, someone]
  should like: [to, someone]
  would love: [to, someone]
