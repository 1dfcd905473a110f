# What the words for people show: a gender, a group, an animal. The model finds mentions without them.
# Nouns are lower case and singular.
titles:
  he: [mr, mister, mas'r, sir, lord, master, king, prince, duke, earl, baron, count, uncle, father, brother,
       grandpa, monsieur, herr, senor, admiral, captain, colonel, major, general, squire]
  she: [mrs, missis, missus, ms, miss, lady, dame, madam, madame, mademoiselle, queen, princess, duchess, countess,
        baroness, aunt, auntie, mother, sister, grandma, granny, frau, senora, widow]
  any: [dr, doctor, prof, professor, judge, rev, reverend, officer, detective, inspector, sergeant,
        lieutenant, coach, nurse, president, senator, mayor, principal, cousin, mx]

nouns:
  he: [man, boy, guy, gentleman, lad, fellow, father, dad, daddy, papa, pa, son, brother, husband, uncle,
       nephew, grandfather, grandpa, grandad, granddad, grandson, stepfather, stepdad, stepson,
       stepbrother, father-in-law, brother-in-law, son-in-law, boyfriend, ex-boyfriend, ex-husband,
       fiance, fiancé, groom, bridegroom, widower, bachelor, king, prince, duke, earl, lord, emperor,
       knight, master, monk, priest, waiter, salesman, policeman, fireman, mailman, postman, fisherman,
       businessman, repairman, handyman, doorman, footman, coachman, horseman, workman, clergyman,
       gunman, landlord, butler, wizard, hero, dude, schoolboy, schoolmaster, squire, knave,
       nobleman, englishman, seaman, boatman, countryman, kinsman, suitor, chap, baronet, valet]
  she: [woman, girl, lady, gal, lass, mother, mom, mommy, mum, mummy, mama, mamma, momma, ma, daughter,
        sister, wife, aunt, auntie, niece, grandmother, grandma, granny, nana, granddaughter,
        stepmother, stepmom, stepdaughter, stepsister, mother-in-law, sister-in-law, daughter-in-law,
        girlfriend, ex-girlfriend, ex-wife, fiancee, fiancée, bride, bridesmaid, widow, queen, princess,
        duchess, countess, empress, mistress, nun, waitress, actress, hostess, saleswoman, policewoman,
        landlady, maid, maiden, housemaid, housekeeper, governess, nanny, witch, heroine, schoolgirl,
        midwife, ballerina]
  any: [person, child, kid, baby, infant, toddler, teen, teenager, adult, parent, grandparent,
        grandchild, grandkid, sibling, twin, cousin, relative, spouse, partner, lover, ex, friend, buddy,
        pal, companion, acquaintance, neighbor, neighbour, roommate, classmate, teammate, coworker,
        co-worker, colleague, stranger, visitor, guest, host, enemy, rival, opponent, competitor, bully,
        someone, somebody, boss, manager, supervisor, owner, employer, employee, worker, assistant,
        secretary, clerk, cashier, customer, client, shopper, buyer, seller, vendor, dealer, merchant,
        shopkeeper, grocer, teacher, professor, instructor, tutor, principal, student, pupil, coach,
        trainer, player, athlete, referee, umpire, runner, swimmer, doctor, physician, nurse, surgeon,
        dentist, vet, veterinarian, therapist, psychiatrist, counselor, pharmacist, patient, paramedic,
        officer, cop, sheriff, detective, inspector, guard, soldier, sailor, captain, admiral, colonel,
        sergeant, firefighter, lifeguard, ranger, judge, lawyer, attorney, juror, witness, victim,
        thief, robber, burglar, criminal, killer, murderer, prisoner, intruder, pirate, spy, driver,
        passenger, pilot, conductor, attendant, mechanic, plumber, electrician, carpenter, builder,
        contractor, technician, engineer, scientist, researcher, farmer, gardener, shepherd, hunter,
        miller, baker, butcher, chef, cook, bartender, barista, barber, hairdresser, stylist, tailor,
        blacksmith, janitor, servant, porter, messenger, babysitter, sitter, librarian, banker, teller,
        accountant, agent, realtor, tenant, receptionist, salesperson, interviewer, reporter,
        journalist, editor, publisher, writer, author, poet, artist, painter, photographer, musician,
        singer, dancer, actor, director, producer, magician, clown, comedian, president, mayor,
        governor, senator, politician, leader, chief, minister, pastor, preacher, vicar, rector, curate,
        bishop, rabbi, imam, tourist, traveler, traveller, guide, volunteer, member, villager, citizen,
        resident, beggar, orphan, stepparent, caller, operator, representative, keeper, innkeeper,
        apprentice, critic, official, individual, personage, correspondent, inhabitant, peasant, mate, proprietor,
        native, descendant, ancestor, foe, comrade, lodger, solicitor, parson, carrier, hatter, slave,
        cyclist, ghost, monster, giant, fairy, elf, dwarf, troll, robot, alien]
  group: [people, everyone, everybody, family, couple, team, crew, crowd, audience, police, staff, band,
          gang, group, jury, committee, folk, choir, army, troop]
  animal: [dog, puppy, pup, cat, kitten, kitty, pet, horse, pony, donkey, mule, cow, bull, calf, pig,
           sheep, lamb, goat, hen, rooster, chicken, duck, goose, bird, parrot, crow, raven, owl, eagle,
           hawk, pigeon, seagull, sparrow, swan, fish, goldfish, shark, whale, dolphin, seal, otter,
           turtle, tortoise, frog, toad, snake, lizard, alligator, crocodile, rabbit, bunny, hare, mouse,
           rat, hamster, squirrel, raccoon, skunk, fox, wolf, coyote, bear, deer, lion, tiger, elephant,
           monkey, ape, gorilla, bee, wasp, ant, spider, caterpillar, dragon, dormouse, dodo, gryphon, terrier, animal, creature, beast]

# Nouns for the same relative. The first of each list stands for the rest.
synonyms:
  - [mother, mom, mommy, mum, mummy, mama, mamma, momma, ma]
  - [father, dad, daddy, papa, pa]
  - [grandmother, grandma, granny, nana]
  - [grandfather, grandpa, grandad, granddad]
  - [child, kid]
  - [dog, puppy, pup]
  - [cat, kitten, kitty]
  - [officer, cop, policeman]

# "Her mother" is the same person all through a story, where "her friend" need not be.
one_each: [mother, father, husband, wife, aunt, uncle, grandmother, grandfather, stepmother, stepfather, boyfriend,
           girlfriend, fiance, fiancee, master, mistress, guardian, boss, landlord, landlady, parent, family, dog, cat]

# With the same surname, these are one person.
nicknames: {
  thomas: [tom, tommy], william: [will, willy, bill, billy], richard: [dick, rick], robert: [bob, bobby, rob],
  james: [jim, jimmy, jem], john: [jack, johnny], edward: [ned, ted, eddie], charles: [charley, charlie],
  joseph: [joe], samuel: [sam], benjamin: [ben], daniel: [dan, danny], david: [dave, davy], michael: [mike],
  henry: [harry], frederick: [fred, freddy], elizabeth: [eliza, lizzy, lizzie, beth], margaret: [meg, maggie],
  catherine: [kate, kitty, cathy], susan: [sue], rebecca: [becky], sarah: [sally]}

# A first guess at whom "he" or "she" means. A story's own titles and pronouns overrule it.
first_names:
  he: [aaron, abel, abraham, adam, adrian, ahmed, al, alan, albert, alexander, alfred, ali, allen, amir,
       andre, andrew, andy, anthony, antonio, arnold, arthur, austin, barney, barry, bart, ben, benjamin,
       bernard, bert, bill, billy, bob, bobby, boris, brad, bradley, brandon, brent, brett, brian, bruce,
       bryan, caleb, calvin, carl, carlos, chad, charles, charlie, chester, christopher, chuck, clark,
       cliff, cody, colin, connor, craig, curtis, dale, dan, daniel, danny, darren, dave, david, dean,
       dennis, derek, desmond, dick, diego, dmitri, don, donald, doug, douglas, duncan, dustin, dylan, earl,
       ed, eddie, edgar, edmund, edward, edwin, eli, elijah, eric, ernest, ernie, ethan, eugene, evan,
       felix, francis, frank, fred, freddy, frederick, gabe, gabriel, gary, gavin, geoffrey, george, gerald,
       gilbert, glen, glenn, gordon, graham, grant, greg, gregory, gus, hank, hans, harold, harry, harvey,
       hassan, hector, henry, herbert, homer, horace, howard, hugh, hugo, ian, ibrahim, igor, isaac, ivan,
       jack, jacob, jake, jamal, james, jared, jason, javier, jay, jeff, jeffrey, jeremy, jerry, jim, jimmy,
       joe, joel, joey, john, johnny, jon, jonathan, jorge, jose, joseph, josh, joshua, juan, julian,
       justin, karl, keith, ken, kenneth, kenny, kevin, kurt, kyle, lance, larry, lawrence, leo, leon,
       leonard, lewis, liam, lloyd, logan, louis, lucas, luis, luke, malcolm, manuel, marco, marcus, mario,
       mark, martin, marvin, mason, matt, matthew, maurice, max, michael, miguel, mike, milo, mitch,
       mohammed, muhammad, nate, nathan, ned, neil, nicholas, nick, nigel, noah, norman, oliver, omar,
       oscar, otto, owen, pablo, patrick, paul, pavel, pedro, pete, peter, phil, philip, phillip, pierre,
       raj, ralph, randy, ravi, ray, raymond, reginald, rex, ricardo, richard, rick, ricky, rob, robert,
       roberto, rodney, roger, roland, ron, ronald, ross, roy, rupert, russell, ryan, samuel, scott, sean,
       sebastian, seth, simon, stan, stanley, stephen, steve, steven, stuart, ted, teddy, theo, theodore,
       thomas, tim, timmy, timothy, toby, todd, tom, tommy, tony, travis, trevor, troy, tyler, victor,
       vince, vincent, walter, warren, wayne, wilbur, will, william, xavier, zach, zachary, zack]
  she: [abby, abigail, ada, agatha, agnes, aisha, alexa, alice, alicia, alison, allie, allison, alyssa,
        amanda, amber, amelia, amy, ana, andrea, angela, angie, anita, ann, anna, anne, annie, april,
        ashley, audrey, ava, barbara, beatrice, becky, bella, beth, bethany, betsy, betty, beverly, bonnie,
        brenda, bridget, brittany, camille, candace, carla, carly, carmen, carol, caroline, carolyn, carrie,
        cassie, catherine, cathy, cecilia, charlotte, chelsea, cheryl, chloe, christina, christine, cindy,
        claire, clara, claudia, connie, cora, courtney, cynthia, daisy, danielle, daphne, dawn, debbie,
        deborah, denise, diana, diane, dolly, donna, dora, doris, dorothy, edith, edna, eileen, elaine,
        eleanor, elena, eliza, elizabeth, ella, ellen, ellie, elsa, emily, emma, erica, erin, esther, ethel,
        eva, eve, evelyn, fanny, fatima, fiona, florence, frances, gail, gemma, georgia, gertrude, gina,
        gloria, grace, greta, gwen, hailey, haley, hana, hannah, harriet, hazel, heather, heidi, helen,
        henrietta, hilda, holly, ida, ingrid, irene, iris, isabel, isabella, ivy, jackie, jane, janet,
        janice, jasmine, jen, jenna, jennifer, jenny, jessica, jill, joan, joanna, joanne, josephine, joy,
        joyce, judith, judy, julia, julie, juliet, june, kara, karen, kate, katherine, kathleen, kathy,
        katie, kay, kayla, kelly, kelsey, kim, kimberly, kristen, lana, laura, lauren, leah, leila, lena,
        lila, lillian, lily, linda, lindsay, lisa, liz, lizzy, lois, lola, lori, louisa, louise, lucy,
        lydia, mabel, maddie, madeline, maggie, mandy, marcy, margaret, marge, maria, marianne, marie,
        marilyn, marta, martha, mary, matilda, maud, maya, meg, megan, melanie, melissa, mia, michelle,
        mildred, millie, mindy, miranda, missy, molly, mona, monica, nadia, nancy, naomi, natalie, natasha,
        nell, nellie, nicole, nina, nora, olga, olivia, paige, pam, pamela, patricia, patty, paula, pearl,
        peggy, penny, phoebe, phyllis, polly, priya, rachel, rebecca, regina, renee, rita, rosa, rose,
        rosie, ruby, ruth, sabrina, sally, samantha, sandra, sandy, sara, sarah, sharon, sheila, shelly,
        sherry, shirley, sofia, sonia, sophia, sophie, stacy, stella, stephanie, sue, susan, susie, suzy,
        sylvia, tammy, tanya, tara, teresa, tess, theresa, tiffany, tina, tracy, valerie, vanessa, vera,
        veronica, vicky, victoria, violet, virginia, vivian, wanda, wendy, yvonne, zara, zoe, zoë]
