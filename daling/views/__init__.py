"""What each screen says, as plain typed values that the phone and the laptop only draw."""
