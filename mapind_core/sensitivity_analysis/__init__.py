"""Would the answer change if a number or a finding were wrong?

one number is wrong         `tipping`, `utility_tipping` and `curve`; `perturbation` for a continuous answer
all the numbers are rough   `rough`; `perturbation` for a continuous answer
a finding is wrong          `findings`
"""
