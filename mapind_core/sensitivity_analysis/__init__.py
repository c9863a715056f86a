"""Would the answer change if a number or a finding were wrong?

one number is wrong         `tipping`, and `curve` for one number's whole range; `perturbation` for a continuous answer
all the numbers are rough   `rough`; `perturbation` for a continuous answer
a finding is wrong          `findings`
"""
