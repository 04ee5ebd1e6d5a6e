# Creates Redmine's tables and fills them. site.sh runs this inside the app.
require 'active_support/testing/time_helpers'
extend ActiveSupport::Testing::TimeHelpers

ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.execute('PRAGMA synchronous = OFF')
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.connection.schema_cache.clear!
ActiveRecord::Base.descendants.each(&:reset_column_information)
ActiveJob::Base.queue_adapter = :inline
Redmine::DefaultData::Loader.load('en')
travel_to Time.utc(2024, 4, 2, 9)

Setting.app_title = 'Brightwell Signs'
Setting.welcome_text = 'Jobs, hours and know-how of the Brightwell sign workshop.'
Setting.login_required = '1'
Setting.default_language = 'en'

admin = User.find_by!(login: 'admin')
admin.update!(firstname: 'Ada', lastname: 'Brightwell', mail: 'ada@example.test', password: 'audit-pass-1',
              must_change_passwd: false, created_on: Time.now)
User.current = admin
joel, priya, stan = [%w[Joel Varga], %w[Priya Nair], %w[Stan Oduya]].map do |first, last|
  User.create!(login: first.downcase, firstname: first, lastname: last, mail: "#{first.downcase}@example.test",
               generate_password: true)
end
Group.create!(lastname: 'Fitters').users << [joel, stan]
manager, developer = %w[Manager Developer].map { |name| Role.find_by!(name: name) }
site = IssueCustomField.create!(name: 'Site address', field_format: 'string', is_for_all: true, trackers: Tracker.all)

museum, workshop, ferry = [
  ['Museum wayfinding', 'Direction signs and room plaques for the county museum.'],
  ['Workshop upkeep', 'Machines, stock and the building.'],
  ['Ferry terminal', 'Illuminated signs for the new ferry terminal.']
].map do |name, description|
  project = Project.create!(name: name, identifier: name.parameterize, description: description, trackers: Tracker.all,
                            enabled_module_names: %w[issue_tracking time_tracking news documents files wiki boards calendar gantt])
  { admin => manager, joel => developer, priya => developer }.each do |user, role|
    Member.create!(project: project, principal: user, roles: [role])
  end
  project.reload
end

ground, upper = [['Ground floor', '2024-05-17'], ['Upper galleries', '2024-07-12']].map do |name, date|
  Version.create!(project: museum, name: name, effective_date: date)
end
%w[Design Fabrication Fitting].each { |name| IssueCategory.create!(project: museum, name: name) }

issues = [
  [museum, 'Feature', 'Engrave brass room plaques', joel, ground, 'Twenty-four plaques in 3 mm brass, with black infill.'],
  [museum, 'Bug', 'Arrow points the wrong way at the lift', priya, ground, 'The cafe arrow should point left.'],
  [museum, 'Feature', 'Tactile map for the entrance hall', admin, upper, 'Raised lines with braille labels.'],
  [museum, 'Support', 'Agree fitting dates with the curator', admin, ground, 'Drilling is allowed only on Mondays.'],
  [workshop, 'Bug', 'Vinyl cutter skips on long runs', joel, nil, 'The pinch roller is worn. The spare is part PR-2210.'],
  [workshop, 'Support', 'Order aluminium composite sheets', priya, nil, 'Ten white sheets and four black.'],
  [ferry, 'Feature', 'Lightbox over the ticket hall', joel, nil, 'Four metres wide, sealed against salt spray.'],
  [ferry, 'Support', 'Apply for advertisement consent', admin, nil, 'The council takes eight weeks to decide.']
].map do |project, tracker, subject, assignee, version, description|
  travel 1.hour
  Issue.create!(project: project, tracker: Tracker.find_by!(name: tracker), subject: subject, author: admin,
                assigned_to: assignee, fixed_version: version, description: description, start_date: Date.current,
                due_date: Date.current + 30, estimated_hours: 8, custom_field_values: { site.id => "#{project.id} Castle Road" })
end
travel 1.day
issues[0].reload.init_journal(joel, 'The first twelve are engraved and polished.')
issues[0].update!(status: IssueStatus.find_by!(name: 'In Progress'), done_ratio: 50)
issues[5].reload.init_journal(priya, 'Delivered this morning.')
issues[5].update!(status: IssueStatus.find_by!(name: 'Closed'))
[[0, joel, 6.5, 'Engraving'], [2, admin, 3, 'First sketches'], [4, joel, 1.5, 'Stripped the cutter']].each do |index, user, hours, comments|
  TimeEntry.create!(issue: issues[index], user: user, author: user, hours: hours, comments: comments,
                    spent_on: Date.current, activity: TimeEntryActivity.first)
end

[
  [museum, 'Wiki', 'The client contact is Helen Sayer. See the [[Style guide]].'],
  [museum, 'Style guide', 'Lettering is Gill Sans, in cream on bottle green (RAL 6007).'],
  [workshop, 'Wiki', 'The spray booth filters are changed every six weeks.']
].each do |project, title, text|
  page = WikiPage.new(wiki: project.wiki, title: title)
  page.save_with_content(WikiContent.new(page: page, text: text, author: admin)) || raise("Cannot save #{title}")
end
News.create!(project: workshop, author: admin, title: 'New laser cutter arrives', description: 'Training is on 23 April, in the back bay.')
News.create!(project: museum, author: admin, title: 'Samples approved', description: 'The trustees chose the satin finish.')
Document.create!(project: museum, category: DocumentCategory.first, title: 'Site survey', description: 'The east corridor walls are lime plaster.')
Document.create!(project: ferry, category: DocumentCategory.first, title: 'Wind load report', description: 'Fixings must hold in gusts of 140 km/h.')
board = Board.create!(project: museum, name: 'Fitting crew', description: 'Plans for days on site')
Message.create!(board: board, author: joel, subject: 'Parking the van', content: 'Use the loading bay on Tanner Street.')
Attachment.create!(container: museum, author: admin, filename: 'sign-schedule.csv', content_type: 'text/csv',
                   file: "room,sign\nG1,Roman coins\nG2,Maritime history\n")
query = IssueQuery.new(name: 'Open faults', user: admin, visibility: Query::VISIBILITY_PUBLIC)
query.add_filter('tracker_id', '=', [Tracker.find_by!(name: 'Bug').id.to_s])
query.save!

# Redmine stores a user's default preferences when it first shows that user.
User.logged.each(&:pref)
