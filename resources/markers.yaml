# Discourse markers for the 2017 features. The paper's lists (15 and 31) were never published, so these
# follow its method: explicit connectives, sorted by whether they meet or violate an expectation.
meeting: [accordingly, so, ultimately, finally, consequently, hence, thus, therefore, thereby, as a result,
          indeed, in the end, in turn, so that, then]
violating: [although, rather, yet, but, however, though, nevertheless, nonetheless, still, instead, whereas,
            while, conversely, in contrast, by contrast, by comparison, on the contrary, on the other hand,
            except, unless, otherwise, regardless, even though, even if, alternatively, as an alternative,
            much as, nor, neither, lest, else]
