seeds:
  - name: trees
    description: The trees and their varieties.
    columns:
      - {name: tree_id, type: INTEGER, audits: [unique]}
      - {name: variety, type: VARCHAR}
