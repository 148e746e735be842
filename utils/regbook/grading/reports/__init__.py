"""What people read after grading: feedback pages, the class report and grades.csv."""
