# The survey's cycles. `file` makes a file's name from a table's, and `mortality` names the file of
# deaths to the end of 2019.
cycles:
  1999-2000: {file: "{}", first_year: 1999, years: 2, mortality: NHANES_1999_2000_MORT_2019_PUBLIC}
  2001-2002: {file: "{}_B", first_year: 2001, years: 2, mortality: NHANES_2001_2002_MORT_2019_PUBLIC}
  2003-2004: {file: "{}_C", first_year: 2003, years: 2, mortality: NHANES_2003_2004_MORT_2019_PUBLIC}
  2005-2006: {file: "{}_D", first_year: 2005, years: 2, mortality: NHANES_2005_2006_MORT_2019_PUBLIC}
  2007-2008: {file: "{}_E", first_year: 2007, years: 2, mortality: NHANES_2007_2008_MORT_2019_PUBLIC}
  2009-2010: {file: "{}_F", first_year: 2009, years: 2, mortality: NHANES_2009_2010_MORT_2019_PUBLIC}
  2011-2012: {file: "{}_G", first_year: 2011, years: 2, mortality: NHANES_2011_2012_MORT_2019_PUBLIC}
  2013-2014: {file: "{}_H", first_year: 2013, years: 2, mortality: NHANES_2013_2014_MORT_2019_PUBLIC}
  2015-2016: {file: "{}_I", first_year: 2015, years: 2, mortality: NHANES_2015_2016_MORT_2019_PUBLIC}
  2017-2018: {file: "{}_J", first_year: 2017, years: 2, mortality: NHANES_2017_2018_MORT_2019_PUBLIC}
  # The pre-pandemic files hold the people of 2017-2018 again, under new numbers.
  2017-2020: {file: "P_{}", first_year: 2017, years: 3.2, overlaps: [2017-2018]}
  2021-2023: {file: "{}_L", first_year: 2021, years: 2}
