title: The prediction equation, typed whole
parts:
  equation:
    name: prediction equation
    text: Write the equation of the least-squares line that predicts {{ y.name }} from {{ x.name }}.
    line: [intercept, slope]
