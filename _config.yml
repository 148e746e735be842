title: Regression in Python
author: the regbook authors

# The site, Colab and Binder addresses come from the git remote `origin`. To name another repository:
# repository:
#   url: https://github.com/OWNER/NAME

sphinx:
  # Runs the notebooks, keeps private solutions off the site, and sets the theme.
  extra_extensions: [regbook.authoring.site]
