format: 1
title: Mathematics of machine learning
libraries: [numpy, scipy]
forbid: [sklearn]
assignments:
  regression:
    title: Regression
    exercises: [squared_error, normal_equations, polynomial_features, model_selection, ridge]
  optimization:
    title: Constrained optimisation
    exercises: [lagrange, kkt]
  svm:
    title: Support vector machines
    exercises: [margins, svm_dual, support_vectors, xor_kernels]
