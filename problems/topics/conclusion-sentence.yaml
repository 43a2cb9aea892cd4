title: The test's conclusion, in a sentence with gaps
show: conclusion_sentence

exhibits:
  conclusion_sentence:
    title: Test whether the population slope {{ alternative.name }} ${{ null_slope }}$
    text: >-
      The p-value is [?test_comparison] ${{ significance }}$, so we [?test_action] the null
      hypothesis. There is [?test_evidence] that {{ claim.name }}.

parts:
  test_comparison:
    text: How does the p-value compare with ${{ significance }}$?
    points: 0.5
    requires: abs(p_value / significance - 1) > 0.15
    options:
      - text: below
        when: reject
        feedback: The p-value is ${{ p_value }}$.
      - text: above
        when: not reject
        feedback: The p-value is ${{ p_value }}$.
  test_action:
    text: What do we do with the null hypothesis?
    points: 0.25
    options:
      - text: reject
        when: test_comparison == 1
        feedback: That is for a p-value below the significance level.
      - text: do not reject
        when: test_comparison != 1
        feedback: That is for a p-value above the significance level.
      - text: have proved
        mistake: null_proved
        feedback: A test can find evidence against its null hypothesis, but never for it.
  test_evidence:
    text: What do the data give for the claim?
    points: 0.25
    options:
      - text: enough evidence
        when: test_action == 1
        feedback: That follows when the null hypothesis is rejected.
      - text: not enough evidence
        when: test_action != 1
        feedback: That follows when the null hypothesis is not rejected.
      - text: proof
        mistake: evidence_as_proof
        feedback: A test weighs evidence. Even a very small p-value can arise by chance.
